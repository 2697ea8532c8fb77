/* Groups the processes that did the same, as the ranks of one job usually do. */
#ifndef REPORT_GATHER_COHORT_H
#define REPORT_GATHER_COHORT_H

#include "report/trace/trace.h"

struct cohort {
    const struct process *first; /* stands for all */
    LIST(const struct process *) members;
};
typedef LIST(struct cohort) cohort_list;

/* Members have the same facts, program, search path, loads, GPUs, driver settings, driver
 * errors, last words and ending, but may be on different hosts. */
cohort_list cohorts_find(const struct trace *trace);

#endif
