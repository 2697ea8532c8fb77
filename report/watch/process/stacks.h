/* Reads the Python stacks of another process, without stopping it. */
#ifndef REPORT_WATCH_PROCESS_STACKS_H
#define REPORT_WATCH_PROCESS_STACKS_H

#include "report/watch/process/code_names.h"

typedef struct {
    struct code_names *items; /* a list, the innermost frame first */
    size_t count, capacity;
    uint64_t thread; /* the address of Python's record of it */
} python_stack;

struct stacks {
    LIST(python_stack) threads; /* those that are in Python code; the main one, the oldest, last */
    bool torn;                  /* some thread changed too fast to be read, and is left out */

    /* A hash of the main thread's frames, which changes as it runs. 0 if they were not read. */
    uint64_t position;
};

struct stacks stacks_read(struct remote *remote, const struct interpreter *interpreter,
                          struct code_cache *cache);

#endif
