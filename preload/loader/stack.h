/* Walks this thread's stack. It uses object_at: see there for who may. */
#ifndef PRELOAD_LOADER_STACK_H
#define PRELOAD_LOADER_STACK_H

#include <stdbool.h>

/* Visits each return address, innermost first, for as long as `visit` returns true. */
void stack_walk(bool (*visit)(const void *address, void *data), void *data);

/* Whether any frame has a handler or a clean-up, or is of code that was made at run time. For the
 * holder of the loader lock. */
bool stack_may_handle_exception(void);

/* For a thread that has crashed. Our list lacks a library whose constructor is running. */
void stack_read_link_map_from_now_on(void);

void stack_after_fork(bool interrupted);

#endif
