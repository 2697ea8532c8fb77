/* The job's waits for locks. */
#ifndef REPORT_DIAGNOSE_SYMPTOMS_WAITS_H
#define REPORT_DIAGNOSE_SYMPTOMS_WAITS_H

#include "report/trace/trace.h"

/* All waits for one lock. The members are of the wait that tells most. */
struct lock_wait {
    const struct watched *watched;
    const struct watched_span *span;
    const struct watched_lock *lock; /* never NULL, but empty if nothing was found out */
    double seconds;
    bool unmet; /* the process never got the lock */
    size_t waits;
};
typedef LIST(struct lock_wait) lock_wait_list;

/* One for each wait, in their order. */
lock_wait_list lock_waits_list(const struct trace *trace);

/* Whether only the user can end the wait. */
bool lock_is_stuck(const struct watched_lock *lock);

#endif
