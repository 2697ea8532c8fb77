#include "report/log/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "report/base/quote.h"
#include "report/words/shape.h"

enum { SAMPLE = 4096, CHUNKS_HELD = LOG_END / LOG_CHUNK };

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
    if (length < LOG_CHUNK && strspn(bytes, " \t\r\n") == length)
        return fail(failure, "%s is empty", name);
    return true;
}

static bool read_complain(gzFile file, const char *path, const char *name, struct failure *failure)
{
    int error;
    gzerror(file, &error);
    if (error != Z_ERRNO)
        return fail(failure, "%s is damaged: its compressed data is not valid", name);
    if (errno == EISDIR)
        return fail(failure,
                    "%s is a folder. Name the logs in it, or for a trace use: cudatrace report %s",
                    name, quote_shell(path));
    return fail_errno(failure, "read", name);
}

/* A chunk is held back until it is known whether the end is near, since a pipe cannot be asked. */
static bool chunks_feed(gzFile file, const char *path, const char *name, struct log_sink sink,
                        struct failure *failure)
{
    char *ring = memory_alloc(LOG_END);
    struct span held[CHUNKS_HELD] = {0};
    size_t count = 0;
    for (int length = 1; length > 0; count++) {
        struct span *chunk = &held[count % CHUNKS_HELD];
        char *bytes = ring + count % CHUNKS_HELD * LOG_CHUNK;
        if (chunk->length)
            sink.take(sink.data, chunk->start, chunk->length, false);
        if ((length = gzread(file, bytes, LOG_CHUNK)) < 0)
            return read_complain(file, path, name, failure);
        size_t mark = !count && text_starts(bytes, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
        *chunk = (struct span){bytes + mark, (size_t)length - mark};
        if (!count && !start_check(path, name, chunk->start, chunk->length, failure))
            return false;
    }
    for (size_t i = count; i < count + CHUNKS_HELD; i++)
        if (held[i % CHUNKS_HELD].length)
            sink.take(sink.data, held[i % CHUNKS_HELD].start, held[i % CHUNKS_HELD].length, true);
    memory_free(ring);
    return true;
}

bool log_input_feed(const char *path, struct log_sink sink, bool *cut_short,
                    struct failure *failure)
{
    bool piped = text_equal(path, "-");
    const char *name = piped ? STANDARD_INPUT : path;
    gzFile file = gzdopen(piped ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC), "rb");
    if (!file)
        return fail_errno(failure, "read", name);
    bool fed = chunks_feed(file, path, name, sink, failure);
    *cut_short = gzclose(file) == Z_BUF_ERROR;
    return fed;
}
