/* A run of the job that is timed as the user's own would be, but keeps new caches to itself. */
#ifndef REPORT_TRIAL_SEARCH_TIMED_RUN_H
#define REPORT_TRIAL_SEARCH_TIMED_RUN_H

#include "report/trial/search/attempt.h"

/* The copy has no bytecode, and gets its own in the first run. That is fair only where the user's
 * Python writes bytecode too. Otherwise these runs use the original, which the guard keeps as it
 * is.
 */
bool timed_run_is_in_original(const struct bench *bench);

/* The steps are of variables. The result is as attempt_make()'s. */
struct fault *timed_run_make(struct bench *bench, const step_list *steps, struct failure *failure);

/* Whether they turn a cache on or move it, so that one run has to fill it. */
bool timed_run_fills(const step_list *steps);

/* The whole run. For a job that had to be stopped, the phases of its start. */
double timed_run_seconds(const struct fault *run);

#endif
