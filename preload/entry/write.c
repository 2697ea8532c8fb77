/* The hooks of output that needs no formatting. Each makes the program's own call first, and then
 * listens to as much as that took, so nothing about the output changes. */
#include "preload/ending/listen.h"
#include "preload/entry/hook.h"
#include "preload/entry/streams.h"

#include <errno.h>
#include <string.h>

LIBC_HOOK(ssize_t, write, int descriptor, const void *bytes, size_t count)
{
    ssize_t written = NEXT(write)(descriptor, bytes, count);
    if (written > 0 && listen_wants(descriptor))
        listen_to(descriptor, bytes, (size_t)written);
    return written;
}

LIBC_HOOK(ssize_t, writev, int descriptor, const struct iovec *parts, int count)
{
    ssize_t written = NEXT(writev)(descriptor, parts, count);
    if (written > 0 && listen_wants(descriptor))
        listen_to_parts(descriptor, parts, (size_t)written);
    return written;
}

static bool is_heard(const FILE *stream)
{
    return listen_wants(stream_descriptor(stream));
}

#define FWRITE(name)                                                                               \
    LIBC_HOOK(size_t, name, const void *items, size_t size, size_t count, FILE *stream)            \
    {                                                                                              \
        size_t written = NEXT(name)(items, size, count, stream);                                   \
        if (written && is_heard(stream))                                                           \
            listen_to(stream->_fileno, items, size *written);                                      \
        return written;                                                                            \
    }
FWRITE(fwrite)
FWRITE(fwrite_unlocked)

#define FPUTS(name)                                                                                \
    LIBC_HOOK(int, name, const char *text, FILE *stream)                                           \
    {                                                                                              \
        int result = NEXT(name)(text, stream);                                                     \
        if (result != EOF && is_heard(stream))                                                     \
            listen_to(stream->_fileno, text, strlen(text));                                        \
        return result;                                                                             \
    }
FPUTS(fputs)
FPUTS(fputs_unlocked)

LIBC_HOOK(int, puts, const char *text)
{
    int result = NEXT(puts)(text);
    if (result != EOF && is_heard(stdout)) {
        struct iovec parts[] = {{(void *)text, strlen(text)}, {"\n", 1}};
        listen_to_parts(stdout->_fileno, parts, parts[0].iov_len + 1);
    }
    return result;
}

static int hear_letter(int result, const FILE *stream)
{
    if (result != EOF && is_heard(stream))
        listen_to(stream->_fileno, &(char){(char)result}, 1);
    return result;
}

#define PUTC(name)                                                                                 \
    LIBC_HOOK(int, name, int letter, FILE *stream)                                                 \
    {                                                                                              \
        return hear_letter(NEXT(name)(letter, stream), stream);                                    \
    }
PUTC(fputc)
PUTC(fputc_unlocked)
PUTC(putc)
PUTC(putc_unlocked)
PUTC(_IO_putc)

#define PUTCHAR(name)                                                                              \
    LIBC_HOOK(int, name, int letter)                                                               \
    {                                                                                              \
        return hear_letter(NEXT(name)(letter), stdout);                                            \
    }
PUTCHAR(putchar)
PUTCHAR(putchar_unlocked)

/* What the inline putc_unlocked calls for each letter of a stream that has no buffer. */
LIBC_HOOK(int, __overflow, FILE *stream, int letter)
{
    int result = NEXT(__overflow)(stream, letter);
    return letter == EOF ? result : hear_letter(result, stream);
}

LIBC_HOOK(void, perror, const char *text)
{
    int error = errno;
    NEXT(perror)(text);
    if (!is_heard(stderr))
        return;
    int saved = errno;
    char room[128], *reason = strerror_r(error, room, sizeof room);
    size_t length = text ? strlen(text) : 0;
    struct iovec parts[] = {
        {(void *)text, length}, {": ", length ? 2 : 0}, {reason, strlen(reason)}, {"\n", 1}};
    listen_to_parts(stderr->_fileno, parts, length + parts[1].iov_len + parts[2].iov_len + 1);
    errno = saved;
}
