/* Tries the cures of a slow start that are settings, and times the job with and without them. */
#ifndef REPORT_TRIAL_SEARCH_SLOW_START_H
#define REPORT_TRIAL_SEARCH_SLOW_START_H

#include "report/trial/search/record.h"

/* For a search whose first run had no fault. It runs nothing unless that run shows a likely gain.
 */
void slow_start_search(struct search *search);

/* Whether a cure of this finding would shorten the user's own starts. A run in the copy has no
 * bytecode, whatever the original has. */
bool slow_start_concerns_user(const struct search *search, const struct finding *finding);

/* Whether the fix is worth a trial, and only sets and unsets variables. */
bool slow_start_can_try(const struct fix *fix);

#endif
