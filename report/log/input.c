#include "report/log/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "report/base/quote.h"

enum { CHUNK = 1 << 17, SAMPLE = 4096 };

#define UTF8_MARK "\xEF\xBB\xBF"
#define NOT_UTF8 "is in UTF-16, as Windows saves text. Convert it with: iconv -f UTF-16 -t UTF-8"

static const struct {
    const char *start, *complaint;
} other_kinds[] = {
    {"\xFF\xFE", NOT_UTF8},
    {"\xFE\xFF", NOT_UTF8},
    {"{\"ev\":", "is a trace, and no log. Explain it with: cudatrace report"},
    {"\x28\xB5\x2F\xFD", "is compressed with zstd. Unpack it with: zstdcat"},
    {"\xFD\x37zXZ", "is compressed with xz. Unpack it with: xzcat"},
    {"BZh9", "is compressed with bzip2. Unpack it with: bzcat"},
    {"PK\x03\x04", "is a zip archive. Unpack it with: unzip -p"},
};

/* A log may hold a stretch of zeros, where a file was rotated or a node went down. */
static bool is_binary(const char *bytes, size_t length)
{
    size_t odd = 0;
    length = length < SAMPLE ? length : SAMPLE;
    for (size_t i = 0; i < length; i++)
        odd += bytes[i] ? (unsigned char)bytes[i] < ' ' && !strchr("\a\b\t\n\v\f\r\x1b", bytes[i])
                        : i == 0 || bytes[i - 1];
    return odd > 2 + length / 100;
}

static bool start_check(const char *path, const char *name, const char *bytes, size_t length,
                        struct failure *failure)
{
    for (size_t i = 0; i < COUNT(other_kinds); i++)
        if (text_starts(bytes, other_kinds[i].start))
            return fail(failure, "%s %s %s", name, other_kinds[i].complaint,
                        name == path ? quote_shell(path) : "FILE");
    if (is_binary(bytes, length))
        return fail(failure, "%s is a binary file, and no log", name);
    if (length < CHUNK && strspn(bytes, " \t\r\n") == length)
        return fail(failure, "%s is empty", name);
    return true;
}

static bool chunks_feed(gzFile file, const char *path, const char *name, struct reader *reader,
                        struct failure *failure)
{
    char *chunk = memory_alloc(CHUNK + 1);
    int length = gzread(file, chunk, CHUNK), error;
    if (length >= 0) {
        size_t mark = text_starts(chunk, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
        if (!start_check(path, name, chunk + mark, (size_t)length - mark, failure))
            return false;
        reader_feed(reader, chunk + mark, (size_t)length - mark, 0);
    }
    while (length > 0 && (length = gzread(file, chunk, CHUNK)) > 0)
        reader_feed(reader, chunk, (size_t)length, 0);
    if (length < 0 && gzerror(file, &error) && error == Z_ERRNO)
        return errno == EISDIR ? fail(failure,
                                      "%s is a folder. Name the logs in it, or for a "
                                      "trace use: cudatrace report %s",
                                      name, quote_shell(path))
                               : fail_errno(failure, "read", name);
    memory_free(chunk);
    return length == 0 || fail(failure, "%s is damaged: its compressed data is not valid", name);
}

bool log_input_feed(const char *path, struct reader *reader, bool *cut_short,
                    struct failure *failure)
{
    bool piped = text_equal(path, "-");
    const char *name = piped ? STANDARD_INPUT : path;
    gzFile file = gzdopen(piped ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC), "rb");
    if (!file)
        return fail_errno(failure, "read", name);
    bool fed = chunks_feed(file, path, name, reader, failure);
    *cut_short = gzclose(file) == Z_BUF_ERROR;
    return fed;
}
