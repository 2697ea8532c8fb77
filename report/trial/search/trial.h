/* One candidate, installed in the copy and run there. */
#ifndef REPORT_TRIAL_SEARCH_TRIAL_H
#define REPORT_TRIAL_SEARCH_TRIAL_H

#include "report/trial/search/install.h"

enum trial_outcome { TRIAL_CURED, TRIAL_FURTHER, TRIAL_SAME, TRIAL_WORSE, TRIAL_REFUSED };

/* To find a cure; to do without one of its changes; to make one of them smaller; to shorten a
 * start. */
enum trial_purpose { PURPOSE_CURE, PURPOSE_DROP, PURPOSE_NARROW, PURPOSE_SPEED };

extern const char *const trial_outcome_names[], *const trial_purpose_names[];

struct trial {
    size_t number; /* from 1; 0 for the first run, which has no moves */
    enum trial_purpose purpose;
    const char *reason;
    move_list moves;
    const struct trial *parent; /* whose fault it is measured against */
    double failed_after;        /* the longest that the job has taken to fail on the way here */

    struct installation_result installed;
    struct fault *fault;         /* NULL if it was refused */
    struct fault *alone;         /* the same fault in a run of its import alone, or NULL */
    const struct fault *filling; /* the run before that of `fault`, which filled a cache; or NULL */
    enum trial_outcome outcome;
    double seconds, own_seconds; /* the second leaves out the installer's and the job's */
};
typedef LIST(struct trial *) trial_list;

/* Fills in the second half. False if the search cannot go on. */
bool trial_make(struct bench *bench, struct trial *trial, struct failure *failure);

/* Learns whether its import fails by itself as the job did. The copy must still be as it left it.
 */
void trial_isolate_import(struct bench *bench, struct trial *trial);

#endif
