/* Follows one fault to the next until none is left, and then makes the cure as small as it can. */
#ifndef REPORT_TRIAL_SEARCH_SEARCH_H
#define REPORT_TRIAL_SEARCH_SEARCH_H

#include "report/trial/search/record.h"

/* It needs a first run that has a fault. */
void search_run(struct search *search);

#endif
