/* Finds the environment that the job uses, and how the job goes in an unchanged copy of it. */
#ifndef REPORT_TRIAL_SEARCH_FIRST_RUN_H
#define REPORT_TRIAL_SEARCH_FIRST_RUN_H

#include "report/trial/search/record.h"

/* Opens the search's bench, and fills in `first`. On success the workspace is left open. */
bool first_run_make(struct search *search, const struct claim_terms *terms,
                    struct failure *failure);

#endif
