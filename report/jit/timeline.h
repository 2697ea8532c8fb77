/* Adds up stretches of time so that, within each share, a moment counts once. */
#ifndef REPORT_JIT_TIMELINE_H
#define REPORT_JIT_TIMELINE_H

#include "report/jit/share.h"

struct account {
    struct jit_share *shares[10];    /* ends with NULL */
    const struct jit_share *culprit; /* the one of by_culprit; NULL for what is no compile */
};

struct stretch {
    double start, end;
    const struct account *account;
};

struct timeline {
    double origin; /* the start of the current process, from which its times count */
    LIST(struct stretch) settled, placed, folded;
};

void timeline_add(struct timeline *timeline, double start, double seconds,
                  const struct account *account);

/* For repeats, of which the trace has only the sum. They fill the process's free moments from
 * `earliest` on, which is near enough for ranks that did the same at the same time to overlap. */
void timeline_add_folded(struct timeline *timeline, double earliest, double seconds,
                         const struct account *account);

void timeline_end_process(struct timeline *timeline);

/* Gives each share its seconds, and frees the timeline. */
void timeline_settle(struct timeline *timeline);

#endif
