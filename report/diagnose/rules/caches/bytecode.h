/* What missing bytecode cost a job, or would, and whether that will happen again. */
#ifndef REPORT_DIAGNOSE_RULES_CACHES_BYTECODE_H
#define REPORT_DIAGNOSE_RULES_CACHES_BYTECODE_H

#include "report/trace/trace.h"

enum bytecode_fault {
    BYTECODE_ONCE,
    BYTECODE_LOST, /* it is written into a container's own file system */
    BYTECODE_OFF,
    BYTECODE_UNWRITABLE,
    BYTECODE_FAULT_COUNT,
};

/* Of the fault that costs most. One that comes back goes before one that does not. */
struct bytecode_verdict {
    enum bytecode_fault fault;
    double seconds; /* of wall time; 0 if there is no verdict */
    text_list roots, packages;

    const struct bytecode_use *worst;
    const struct process *process; /* of that one, as are the rest */
    bool in_container;
    bool off_by_option; /* python -B */
    int optimize;       /* the number of Python's -O */
};

struct bytecode_verdict bytecode_verdict_make(const struct trace *trace);

#endif
