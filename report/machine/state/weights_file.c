#include "report/machine/state/weights_file.h"

#include <ctype.h>
#include <endian.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/watchdog.h"
#include "report/knowledge/failures/message_parts.h"

enum {
    START_BYTES = 256,
    LENGTH_BYTES = 8,            /* safetensors starts with the length of its header */
    LARGEST_HEADER = 100000000,  /* as its reader allows */
    ZIP_END_WITHIN = 65535 + 22, /* the last record of a zip file, and its longest comment */
};

static const struct format {
    const char *name, *endings, *magic;
    const char *words[6]; /* of its readers' messages */
} formats[] = {
    {"safetensors",
     ".safetensors .sft",
     NULL,
     {"deserializing header", "HeaderToo", "MetadataIncomplete", "incomplete metadata"}},
    {"PyTorch",
     ".pt .pth .bin .ckpt .pkl",
     "PK\3\4",
     {"PytorchStream", "central directory", "load key", "pickle data", "Weights only",
      "unexpected EOF"}},
    {"GGUF", ".gguf", "GGUF", {"gguf", "model is corrupted"}},
    {"ONNX", ".onnx", NULL, {"INVALID_PROTOBUF"}},
    {"HDF5", ".h5 .hdf5", "\211HDF", {"file signature", "truncated file"}},
};

const char *weights_format_of_name(const char *path)
{
    const char *ending = strrchr(path_base(path), '.');
    for (size_t i = 0; ending && i < COUNT(formats); i++)
        if (text_has_word(formats[i].endings, ending))
            return formats[i].name;
    return NULL;
}

const char *weights_format_of_message(const char *message)
{
    for (size_t i = 0; i < COUNT(formats); i++)
        for (size_t j = 0; j < COUNT(formats[i].words) && formats[i].words[j]; j++)
            if (text_has(message, formats[i].words[j]))
                return formats[i].name;
    return NULL;
}

/* 0 if the file does not start as safetensors does. */
static uint64_t header_length(const char *start)
{
    uint64_t length;
    memcpy(&length, start, sizeof length);
    return start[LENGTH_BYTES] == '{' && le64toh(length) <= LARGEST_HEADER ? le64toh(length) : 0;
}

static const char *format_of_bytes(const char *start)
{
    for (size_t i = 0; i < COUNT(formats); i++)
        if (formats[i].magic && text_starts(start, formats[i].magic))
            return formats[i].name;
    return header_length(start) ? formats[0].name : NULL;
}

/* The header gives each tensor's end, counted from its own. */
static void safetensors_measure(struct weights_file *file, int descriptor, uint64_t length)
{
    int64_t data_start = LENGTH_BYTES + (int64_t)length, last = 0;
    if (data_start > file->bytes) {
        file->flaw = WEIGHTS_CUT;
        return;
    }
    char *text = memory_alloc(length);
    json_t *header = pread(descriptor, text, length, LENGTH_BYTES) == (ssize_t)length
                         ? json_loadb(text, length, 0, NULL)
                         : NULL;
    const char *name;
    json_t *tensor;
    json_object_foreach (header, name, tensor) {
        int64_t end =
            json_integer_value(json_array_get(json_object_get(tensor, "data_offsets"), 1));
        last = end > last && end < INT64_MAX - data_start ? end : last;
    }
    json_decref(header);
    memory_free(text);
    file->due_bytes = data_start + last;
    file->flaw = file->due_bytes > file->bytes ? WEIGHTS_CUT : WEIGHTS_SOUND;
}

static bool zip_has_end(int descriptor, int64_t bytes)
{
    char *end = memory_alloc(ZIP_END_WITHIN);
    ssize_t got =
        pread(descriptor, end, ZIP_END_WITHIN, bytes > ZIP_END_WITHIN ? bytes - ZIP_END_WITHIN : 0);
    bool found = got < 0 || memmem(end, (size_t)got, "PK\5\6", 4);
    memory_free(end);
    return found;
}

/* Servers answer with a page, with JSON, or with a few plain words. */
static bool is_servers_answer(const char *start, int64_t bytes)
{
    const char *text = start + strspn(start, " \t\r\n");
    for (int64_t i = 0; i < bytes && i < START_BYTES; i++)
        if ((unsigned char)start[i] < ' ' && !isspace((unsigned char)start[i]))
            return false;
    return *text == '<' || *text == '{' || bytes < START_BYTES;
}

static void content_judge(struct weights_file *file, int descriptor, const char *promised)
{
    char start[START_BYTES + 1] = "";
    if (pread(descriptor, start, START_BYTES, 0) < 0)
        return;
    const char *format = format_of_bytes(start);
    if (!file->bytes) {
        file->flaw = WEIGHTS_EMPTY;
    } else if (text_starts(start, "version https://git-lfs")) {
        file->flaw = WEIGHTS_POINTER;
        file->due_bytes = (int64_t)message_number(start, "\nsize ");
    } else if (!format && is_servers_answer(start, file->bytes)) {
        file->flaw = WEIGHTS_TEXT;
    } else if (format && !text_equal(format, promised)) {
        file->flaw = WEIGHTS_OTHER_FORMAT;
        file->format = format;
    } else if (header_length(start)) {
        safetensors_measure(file, descriptor, header_length(start));
    } else if (text_starts(start, "PK") && !zip_has_end(descriptor, file->bytes)) {
        file->flaw = WEIGHTS_CUT;
    }
}

struct weights_file weights_file_examine(const char *path, const char *format)
{
    struct weights_file file = {.path = path};
    struct stat status;
    if (!disk_stat(path, &status) || !S_ISREG(status.st_mode) || !watchdog_admit(path))
        return file;
    file.bytes = status.st_size;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor >= 0) {
        content_judge(&file, descriptor, format);
        close(descriptor);
    }
    return file;
}
