#include "report/diagnose/symptoms/waits.h"

#include "report/base/map.h"
#include "report/base/text.h"
#include "report/base/units.h"

/* Python takes this long to end after Ctrl-C, with a framework loaded. */
static const double dying_seconds = 3;

bool lock_is_stuck(const struct watched_lock *lock)
{
    return lock->holder == HOLDER_NOBODY || lock->work == WORK_STOPPED;
}

static int compare_waits(const void *a, const void *b)
{
    const struct lock_wait *x = a, *y = b;
    return x->unmet != y->unmet ? y->unmet - x->unmet
                                : (x->seconds < y->seconds) - (x->seconds > y->seconds);
}

/* Spans and locks are both in order, so one pass pairs them. */
static void waits_add(lock_wait_list *waits, const struct watched *watched, bool failed)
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
        /* A process that is being ended may be sampled once more, outside its wait. */
        bool ended_in_it =
            lock_is_stuck(lock) && watched->watch->ended &&
            span == &watched->spans.items[watched->spans.count - 1] &&
            units_seconds(watched->watch->latest - span->start - span->ns) < dying_seconds;
        bool unmet = span->unfinished || span->cut || lock->given_up || (failed && ended_in_it);
        *LIST_ADD(*waits) =
            (struct lock_wait){watched, span, lock, units_seconds(span->ns), unmet, 1};
    }
}

lock_wait_list lock_waits_find(const struct trace *trace)
{
    lock_wait_list all = {0}, merged = {0};
    EACH (watch, trace->watches)
        EACH (watched, (*watch)->processes)
            waits_add(&all, *watched, ending_failed(trace_ending(trace)));
    LIST_SORT(all, compare_waits);
    struct map places = {0};
    EACH (wait, all) {
        struct map_entry *place = map_put(&places, text_or(wait->lock->path, ""));
        if (place->value) {
            merged.items[(uintptr_t)place->value - 1].waits++;
        } else {
            *LIST_ADD(merged) = *wait;
            place->value = (void *)(uintptr_t)merged.count;
        }
    }
    return merged;
}
