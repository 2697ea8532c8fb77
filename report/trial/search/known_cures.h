/* The candidates that need no index: the rules' fixes, unmet requirements, the last good run. */
#ifndef REPORT_TRIAL_SEARCH_KNOWN_CURES_H
#define REPORT_TRIAL_SEARCH_KNOWN_CURES_H

#include "report/trial/search/candidate.h"

void known_cures_propose(struct proposal *proposal);

/* Of those, just the fixes of the findings. */
void rule_cures_propose(struct proposal *proposal);

#endif
