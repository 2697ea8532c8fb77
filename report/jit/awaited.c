#include "report/jit/awaited.h"

#include <math.h>

#include "report/base/text.h"
#include "report/base/units.h"

static const char *process_key(const char *host, int pid)
{
    return text_format("%d %s", pid, text_or(host, ""));
}

static int compare_starts(const void *a, const void *b)
{
    const struct peer_wait *x = a, *y = b;
    return (x->start > y->start) - (x->start < y->start);
}

static void times_join(struct peer_waits *waits)
{
    LIST_SORT(waits->times, compare_starts);
    size_t kept = 0;
    EACH (time, waits->times) {
        struct peer_wait *last = kept ? &waits->times.items[kept - 1] : NULL;
        if (last && time->start <= last->end)
            last->end = fmax(last->end, time->end);
        else
            waits->times.items[kept++] = *time;
    }
    waits->times.count = kept;
}

static void watched_add(struct peer_waits *waits, const struct watched *watched, double offset)
{
    EACH (span, watched->spans)
        if (span->activity == ACTIVITY_PEERS)
            *LIST_ADD(waits->times) =
                (struct peer_wait){offset + units_seconds(span->start),
                                   offset + units_seconds(span->start + span->ns)};
    EACH (stretch, watched->stretches)
        if (stretch->activity == ACTIVITY_PEERS && stretch->state != THREAD_PROCESS) {
            map_put(&waits->names, process_key(watched->watch->host, watched->pid))->value =
                text_format("pid %d", watched->pid);
            break;
        }
}

struct peer_waits peer_waits_find(const struct trace *trace, int64_t origin_us)
{
    struct peer_waits waits = {0};
    EACH (watch, trace->watches)
        EACH (watched, (*watch)->processes)
            watched_add(&waits, *watched, (double)((*watch)->start_us - origin_us) / 1e6);
    times_join(&waits);
    EACH (each, trace->processes)
        if (waits.times.count && (*each)->rank != NOT_KNOWN)
            map_put(&waits.names, process_key((*each)->host, (*each)->pid))->value =
                text_format("rank %d", (*each)->rank);
    return waits;
}

const char *peer_waits_member(const struct peer_waits *waits, const struct watched *watched)
{
    return waits->times.count
               ? map_get(&waits->names, process_key(watched->watch->host, watched->pid))
               : NULL;
}

bool peer_waits_cover(struct peer_waits *waits, double start, double *end)
{
    while (waits->next < waits->times.count && waits->times.items[waits->next].end <= start)
        waits->next++;
    if (waits->next == waits->times.count)
        return false;
    const struct peer_wait *time = &waits->times.items[waits->next];
    bool covers = time->start <= start;
    *end = fmin(*end, covers ? time->end : time->start);
    return covers;
}
