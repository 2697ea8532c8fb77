/* For the hooks that stand in front of libc's output, wait, exit and signal functions. */
#ifndef PRELOAD_ENTRY_HOOK_H
#define PRELOAD_ENTRY_HOOK_H

#include "preload/base/real.h"
#include "preload/loader/mapped.h"

/* Begins a definition. Its name in C is another, since libc's headers make macros and inline
 * functions of many of these, and differently in each release. */
#define LIBC_HOOK(type, name, ...)                                                                 \
    EXPORTED type hook_##name(__VA_ARGS__) __asm__(#name);                                         \
    type hook_##name(__VA_ARGS__)

/* The function that the program meant. It is looked up at its first use, which spares the start of
 * every process, and works before our constructor has run. */
#define NEXT(name) FOUND_BY(mapped_next, name)

#define FOUND_BY(find, name)                                                                       \
    ({                                                                                             \
        static void *_Atomic next_function;                                                        \
        if (!next_function)                                                                        \
            next_function = find(#name);                                                           \
        (__typeof__(&hook_##name))next_function;                                                   \
    })

#endif
