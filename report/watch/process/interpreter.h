/* Finds the CPython in another process, and what is needed to read its stacks. */
#ifndef REPORT_WATCH_PROCESS_INTERPRETER_H
#define REPORT_WATCH_PROCESS_INTERPRETER_H

#include "report/watch/process/link_map.h"
#include "tracer/python/layouts.h"

struct interpreter {
    int minor;                   /* 12 for 3.12; 0 if it is older than any that is known */
    struct python_layout layout; /* with the offsets of this build */
    bool free_threaded;
    uint64_t runtime, code_type, string_type; /* addresses */
};

enum interpreter_search { INTERPRETER_ABSENT, INTERPRETER_UNKNOWN, INTERPRETER_FOUND };

enum interpreter_search interpreter_find(struct interpreter *interpreter, struct remote *remote,
                                         const linked_list *objects);

#endif
