/* What a cure may not do, however well the job runs after it. */
#ifndef REPORT_TRIAL_SEARCH_HARM_H
#define REPORT_TRIAL_SEARCH_HARM_H

#include "report/trial/packages/stock.h"
#include "report/trial/search/moves.h"

/* The first such thing that the moves did, as a clause; or NULL. */
const char *harm_done(const struct stock *before, const struct stock *after,
                      const move_list *moves);

#endif
