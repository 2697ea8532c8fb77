/* The root of a failure in a log, which shows neither who started whom nor how anything exited.
 * docs/why.md has the reasoning. */
#ifndef REPORT_DIAGNOSE_OUTCOME_LOG_ROOT_H
#define REPORT_DIAGNOSE_OUTCOME_LOG_ROOT_H

#include "report/diagnose/outcome/course.h"

struct log_root {
    struct symptom *root; /* NULL if the log does not end with a failure */
    bool guessed;         /* nothing shows that the job did not get past it */
    symptom_list leading, following;
    const struct symptom *outlived; /* without a root, the last error that the log goes on after */
    const struct symptom *beside;   /* an error that was printed just before the root's exception */
};

/* Sets the `effect` and `cost` of the symptoms, and leaves the courses those that matter. */
struct log_root log_root_find(const struct trace *trace, const struct courses *courses);

#endif
