/* The candidates that come from the index's dates: packages that were released together work
 * together. Where it gives none, the order of releases has to do. */
#ifndef REPORT_TRIAL_SEARCH_OTHER_RELEASES_H
#define REPORT_TRIAL_SEARCH_OTHER_RELEASES_H

#include "report/trial/search/candidate.h"

void other_releases_propose(struct proposal *proposal);

/* It asks the index about many packages, so it is put off until its rank is reached. */
void needs_of_day_propose(struct proposal *proposal);

#endif
