/* A handler may run on a stack of a few kilobytes, which is too little for writing the trace. */
#ifndef PRELOAD_ARCH_SPARE_STACK_H
#define PRELOAD_ARCH_SPARE_STACK_H

#include <stdbool.h>

/* Whether this thread is on its sigaltstack, or has left that for a spare one. */
bool stack_is_a_handlers(void);

/* With every signal blocked. Does nothing if there is no memory. Changes errno. */
void spare_stack_run(void (*run)(void *data), void *data);

/* The same on a sigaltstack, and elsewhere a plain call. */
void spare_stack_run_if_needed(void (*run)(void *data), void *data);

#endif
