/* Runs the job in the copy, traced, until it is clear how it goes. */
#ifndef REPORT_TRIAL_SEARCH_ATTEMPT_H
#define REPORT_TRIAL_SEARCH_ATTEMPT_H

#include "report/trial/search/bench.h"
#include "report/trial/search/fault.h"

struct attempt {
    setting_list variables;
    const struct fault *earlier; /* the one to get past; NULL for the first run */
    double failed_after;         /* the longest that the job has taken to fail */
    const char *import;          /* a statement to run in place of the job, or NULL */
    bool watched;                /* its diagnosis is to have a profile */
    bool in_original;            /* it runs there, and not in the copy */
};

/* NULL if it could not be run, or was cut short by a signal to us or by the limit on time. */
struct fault *attempt_make(struct bench *bench, const struct attempt *attempt,
                           struct failure *failure);

#endif
