/* The Python frames of this thread, read without the interpreter's lock and without its memory. */
#ifndef PRELOAD_ENDING_PYTHON_STACK_H
#define PRELOAD_ENDING_PYTHON_STACK_H

#include "tracer/format/line.h"

enum { MOST_PYTHON_FRAMES = 100 };

/* Start it zeroed. */
struct python_stack {
    size_t count;
    struct python_frame {
        char file[768], function[128];
        int line;
    } frames[MOST_PYTHON_FRAMES]; /* the innermost first */
};

/* It may fault, and what it has found by then stands. */
void python_stack_read(struct python_stack *stack);

void python_stack_write(const struct python_stack *stack, struct line *line);

#endif
