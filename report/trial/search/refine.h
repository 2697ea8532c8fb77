/* Makes a cure smaller: drops the changes that it does not need, and takes for each of the others
 * the release that is nearest to the installed one. */
#ifndef REPORT_TRIAL_SEARCH_REFINE_H
#define REPORT_TRIAL_SEARCH_REFINE_H

#include "report/trial/search/record.h"

/* `cure` stays a trial that cured, wherever a limit stops this. */
void refine_cure(struct search *search);

#endif
