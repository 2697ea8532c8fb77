#include "report/diagnose/outcome/waits.h"

#include "report/base/map.h"
#include "report/base/text.h"
#include "report/diagnose/outcome/timing.h"

static int compare_waits(const void *a, const void *b)
{
    const struct lock_wait *x = a, *y = b;
    return x->unmet != y->unmet ? y->unmet - x->unmet
                                : (x->seconds < y->seconds) - (x->seconds > y->seconds);
}

lock_wait_list lock_waits_find(const struct trace *trace)
{
    lock_wait_list all = lock_waits_list(trace), merged = {0};
    EACH (wait, all)
        wait->unmet |= ending_failed(trace_ending(trace)) && lock_is_stuck(wait->lock) &&
                       timing_ended_in_span(wait->watched, wait->span);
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

struct cost cost_of_wait(const struct trace *trace, const struct lock_wait *wait)
{
    bool failed_for_it = wait->lock->given_up && ending_failed(trace_ending(trace));
    return (struct cost){.fatal = wait->unmet && (lock_is_stuck(wait->lock) || failed_for_it)};
}
