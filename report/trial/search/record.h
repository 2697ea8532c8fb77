/* The trials of one search, and what came of them. */
#ifndef REPORT_TRIAL_SEARCH_RECORD_H
#define REPORT_TRIAL_SEARCH_RECORD_H

#include "report/trial/search/trial.h"

struct search {
    struct bench *bench;
    void (*before_trial)(const struct trial *trial, void *data);
    void (*after_trial)(const struct trial *trial, void *data);
    void *data;

    struct trial first;
    const struct trial *baseline; /* of a slow start: the run that is timed with no cure; or NULL */
    trial_list trials;
    const struct trial *cure;     /* or NULL */
    const struct trial *furthest; /* of those that did not cure; at least `first` */
    const char *stopped;          /* the limit or the mishap that ended it early, or NULL */
    struct map tried;             /* from moves_key() */
};

/* Why no more trials may be made, or NULL. */
const char *search_limit_reached(const struct search *search);

/* Makes the trial whose first half is given, unless those moves have been tried. NULL once the
 * search is stopped. */
struct trial *search_try(struct search *search, struct trial planned);

#endif
