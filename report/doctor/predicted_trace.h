/* The trace that this machine's frameworks would leave, made without running them. */
#ifndef REPORT_DOCTOR_PREDICTED_TRACE_H
#define REPORT_DOCTOR_PREDICTED_TRACE_H

#include "report/base/failure.h"
#include "report/doctor/imports.h"

struct question {
    const char *python; /* NULL for the active environment's */
    text_list search;   /* installations to judge as if they were in use */
    unsigned sm;        /* another GPU than this machine's, or 0 */
    const char *driver; /* the version of another driver than its own, or NULL */
    bool redact;

    /* If set, the packages are imported too, and `*imports` gets a result for each check. */
    const struct import_setup *import_setup;
    struct import_result **imports;

    /* A load that is known to have failed, with the loader's words; it gets a process of its own.
     */
    const char *failed_load, *failed_error;

    /* Changes the trace before its facts are gathered, and again once redaction has made it anew.
     */
    void (*amend)(struct trace *trace, void *data);
    void *amend_data;
};

/* One process for each stack of stacks.h, with the facts gathered as for any trace. */
bool predicted_trace_make(struct trace *trace, const struct question *question,
                          struct failure *failure);

#endif
