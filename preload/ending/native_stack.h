/* The libraries on the stack of a thread that has crashed. */
#ifndef PRELOAD_ENDING_NATIVE_STACK_H
#define PRELOAD_ENDING_NATIVE_STACK_H

#include "preload/ending/fatal_signal.h"
#include "tracer/format/line.h"

enum { MOST_LIBRARIES = 32, LIBRARY_NAME_BYTES = 1024 };

/* Start it zeroed. */
struct native_stack {
    bool is_culprits; /* false where the signal came from outside, and met this thread by chance */
    size_t count;
    char names[MOST_LIBRARIES][LIBRARY_NAME_BYTES]; /* the innermost first; "" is the program */
    ucontext_t *altered;
    uintptr_t counter, pointer; /* what that context held */
};

/* It may fault, and what it has found by then stands. Call native_stack_restore either way. */
void native_stack_read(struct native_stack *stack, const struct fatal_signal *signal);
void native_stack_restore(struct native_stack *stack);

void native_stack_write(const struct native_stack *stack, struct line *line);

#endif
