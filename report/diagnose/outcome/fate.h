/* How one process and its job ended: what outcome/ judges a symptom by. */
#ifndef REPORT_DIAGNOSE_OUTCOME_FATE_H
#define REPORT_DIAGNOSE_OUTCOME_FATE_H

#include "report/diagnose/symptoms/cost.h"
#include "report/trace/trace.h"

struct fate {
    const struct trace *trace;
    const struct process *process;
    struct ending ending; /* the process's own, or else its job's */
    bool job_succeeded;   /* it is known to have exited with 0 */
};

struct fate fate_find(const struct trace *trace, const struct process *process);

#endif
