/* The hooks of the printf family. libc does the printing, and the text is learnt afterwards. */
#include "preload/ending/listen.h"
#include "preload/entry/hook.h"
#include "preload/entry/streams.h"
#include "tracer/base/pages.h"

#include <errno.h>
#include <stdarg.h>

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

struct printing {
    int descriptor, error_number; /* errno as %m is to see it */
    const FILE *stream;
    const char *buffered; /* where the stream's buffer was filled to */
    va_list values;
};

static void hear_again(struct printing *printing, const char *format, size_t length)
{
    char room[512], *text = length < sizeof room ? room : pages_take(length + 1);
    errno = printing->error_number;
    if (text && vsnprintf(text, length + 1, format, printing->values) >= (int)length)
        listen_to(printing->descriptor, text, length);
    if (text != room)
        pages_free(text);
}

/* Most text is still in the stream's buffer, and need not be formatted twice. */
static void hear(struct printing *printing, const char *format, int length)
{
    int saved = errno;
    if (printing->buffered && printing->stream->_IO_write_ptr - printing->buffered == length)
        listen_to(printing->descriptor, printing->buffered, (size_t)length);
    else
        hear_again(printing, format, (size_t)length);
    errno = saved;
}

static bool begin(struct printing *printing, const FILE *stream, int descriptor)
{
    printing->descriptor = stream ? stream_descriptor(stream) : descriptor;
    if (!listen_wants(printing->descriptor))
        return false;
    printing->error_number = errno;
    printing->stream = stream;
    printing->buffered = stream ? stream->_IO_write_ptr : NULL;
    return true;
}

#define SPREAD(...) __VA_ARGS__

/* Defines the hook of `v_name`, and the target to which variadic.S sends `name`. That calls libc's
 * own `v_name`, as libc's `name` would, and not another tool's. */
#define PRINTER(name, v_name, stream, descriptor, arguments, ...)                                  \
    static int print_##name(int (*next)(__VA_ARGS__, va_list), __VA_ARGS__, va_list values)        \
    {                                                                                              \
        struct printing printing;                                                                  \
        if (!begin(&printing, stream, descriptor))                                                 \
            return next(SPREAD arguments, values);                                                 \
        va_copy(printing.values, values);                                                          \
        int length = next(SPREAD arguments, values);                                               \
        if (length > 0)                                                                            \
            hear(&printing, format, length);                                                       \
        va_end(printing.values);                                                                   \
        return length;                                                                             \
    }                                                                                              \
    LIBC_HOOK(int, v_name, __VA_ARGS__, va_list values)                                            \
    {                                                                                              \
        return print_##name(NEXT(v_name), SPREAD arguments, values);                               \
    }                                                                                              \
    static int variadic_##name(__VA_ARGS__, ...)                                                   \
    {                                                                                              \
        va_list values;                                                                            \
        va_start(values, format);                                                                  \
        int length = print_##name(FOUND_BY(mapped_in_libc, v_name), SPREAD arguments, values);     \
        va_end(values);                                                                            \
        return length;                                                                             \
    }                                                                                              \
    void *target_of_##name = variadic_##name;

/* clang-format off */
PRINTER(printf, vprintf, stdout, -1, (format), const char *format)
PRINTER(fprintf, vfprintf, stream, -1, (stream, format), FILE *stream, const char *format)
PRINTER(dprintf, vdprintf, NULL, file, (file, format), int file, const char *format)
PRINTER(__printf_chk, __vprintf_chk, stdout, -1, (level, format), int level, const char *format)
PRINTER(__fprintf_chk, __vfprintf_chk, stream, -1, (stream, level, format),
        FILE *stream, int level, const char *format)
PRINTER(__dprintf_chk, __vdprintf_chk, NULL, file, (file, level, format),
        int file, int level, const char *format)
/* clang-format on */

static void yield(void **target, const char *name)
{
    void *other = mapped_next_before_libc(name);
    if (other)
        *target = other;
}

void printf_yield_to_other_tools(void)
{
#define YIELD(name) yield(&target_of_##name, #name);
    VARIADIC_HOOKS(YIELD)
}
