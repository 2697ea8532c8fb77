#include "report/diagnose/symptoms/waits.h"

#include "report/base/units.h"

bool lock_is_stuck(const struct watched_lock *lock)
{
    return lock->holder == HOLDER_NOBODY || lock->work == WORK_STOPPED;
}

/* Spans and locks are both in order, so one pass pairs them. */
static void waits_add(lock_wait_list *waits, const struct watched *watched)
{
    static const struct watched_lock unknown;
    size_t next = 0;
    EACH (span, watched->spans) {
        if (span->activity != ACTIVITY_WAIT)
            continue;
        while (next < watched->locks.count && watched->locks.items[next].from < span->start)
            next++;
        bool found = next < watched->locks.count && watched->locks.items[next].from == span->start;
        const struct watched_lock *lock = found ? &watched->locks.items[next] : &unknown;

        bool unmet = span->unfinished || span->cut || lock->given_up;
        *LIST_ADD(*waits) =
            (struct lock_wait){watched, span, lock, units_seconds(span->ns), unmet, 1};
    }
}

lock_wait_list lock_waits_list(const struct trace *trace)
{
    lock_wait_list waits = {0};
    EACH (watch, trace->watches)
        EACH (watched, (*watch)->processes)
            waits_add(&waits, *watched);
    return waits;
}
