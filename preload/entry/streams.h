/* What the hooks of the printf family share with the other hooks of output, and with assembly. */
#ifndef PRELOAD_ENTRY_STREAMS_H
#define PRELOAD_ENTRY_STREAMS_H

#define VARIADIC_HOOKS(EACH_HOOK)                                                                  \
    EACH_HOOK(printf)                                                                              \
    EACH_HOOK(fprintf)                                                                             \
    EACH_HOOK(dprintf)                                                                             \
    EACH_HOOK(__printf_chk)                                                                        \
    EACH_HOOK(__fprintf_chk)                                                                       \
    EACH_HOOK(__dprintf_chk)

#ifndef __ASSEMBLER__
#include <stdio.h>

/* As fileno, but it leaves errno alone. A stream in memory has no such member. */
static inline int stream_descriptor(const FILE *stream)
{
    enum { IS_OF_A_FILE = 0x2000 };
    return stream->_flags & IS_OF_A_FILE ? stream->_fileno : -1;
}

/* Leaves each variadic function to the next tool, if there is one that wraps it. */
void printf_yield_to_other_tools(void);
#endif

#endif
