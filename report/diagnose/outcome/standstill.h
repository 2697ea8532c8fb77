/* Whether the job's ranks are waiting for each other now, or were when the job was ended. */
#ifndef REPORT_DIAGNOSE_OUTCOME_STANDSTILL_H
#define REPORT_DIAGNOSE_OUTCOME_STANDSTILL_H

#include "report/diagnose/outcome/root.h"
#include "report/diagnose/symptoms/peers.h"

struct standing {
    const struct peer *peer;
    const struct stand *stand;             /* NULL if it was not seen */
    const struct watched_stretch *stretch; /* its last, where that is newer than the stand */
    const struct watched_stretch *workers_stretch; /* likewise, of a child that it waits for */
    double seconds; /* for which it had not moved; 0 if it was moving */
    bool waits;     /* for other ranks */
    bool gone;      /* it had ended */
};
typedef LIST(struct standing) standing_list;

struct standstill {
    standing_list ranks;
    const struct standing *first; /* the one that has waited longest */
    size_t waiting;
    size_t unseen; /* ranks that the job should have, and of which the trace knows nothing */
    bool progress; /* a rank that has not arrived is at work */
    bool attached;
    bool lasts; /* the job is still running */
    const struct symptom *ended_by;
    struct cost cost;
};

/* NULL if they are not, or only as a healthy job's are. Without an `outcome` the job is running. */
const struct standstill *standstill_find(const struct trace *trace, const peer_list *peers,
                                         const struct job_outcome *outcome);

/* Whether it has lasted long enough to interrupt the job's own output for. */
bool standstill_is_news(const struct standstill *standstill);

#endif
