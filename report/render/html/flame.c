#include "report/render/html/flame.h"

#include "report/base/map.h"
#include "report/base/path.h"
#include "report/knowledge/entry_points.h"

/* A process that is no rank is drawn if it worked for this long. */
enum { LEAST_BUSY_NS = 200000000 };

/* Stretches are rounded to microseconds, so those that follow each other may not quite touch. */
enum { GAP_NS = 1000000 };

struct candidate {
    struct flame_row row;
    size_t place;
    int64_t weight;
};
typedef LIST(struct candidate) candidate_list;

static int64_t busy_ns(const struct watched *watched)
{
    int64_t ns = 0;
    EACH (stretch, watched->stretches)
        ns += stretch->state == THREAD_PROCESS ? 0 : stretch->ns;
    return ns;
}

static const char *address_key(const void *address)
{
    return text_format("%p", address);
}

static void ranks_add(candidate_list *all, struct map *added, const struct rank_summary *ranks)
{
    EACH (each, ranks->peers) {
        const struct peer *peer = *each;
        const char *remark = rank_summary_lateness(ranks, peer->host, peer->pid);
        if (!peer->watched->stretches.count)
            continue;
        map_add_once(added, address_key(peer->watched));
        const char *name = peer->number == NOT_KNOWN ? text_format("pid %d", peer->pid)
                                                     : text_format("rank %d", peer->number);
        size_t place = all->count;
        *LIST_ADD(*all) =
            (struct candidate){{name, remark, peer->watched}, place, INT64_MAX - !remark};
    }
}

static int compare_weights(const void *a, const void *b)
{
    int64_t x = ((const struct candidate *)a)->weight, y = ((const struct candidate *)b)->weight;
    return (x < y) - (x > y);
}

/* A late rank comes first, so that it is in sight however many there are. */
static int compare_places(const void *a, const void *b)
{
    const struct candidate *x = a, *y = b;
    if (!x->row.remark != !y->row.remark)
        return x->row.remark ? -1 : 1;
    return (x->place > y->place) - (x->place < y->place);
}

flame_row_list flame_rows(const struct diagnosis *diagnosis, size_t most, size_t *all)
{
    candidate_list candidates = {0};
    struct map added = {0};
    ranks_add(&candidates, &added, &diagnosis->ranks);
    EACH (watch, diagnosis->trace->watches)
        EACH (each, (*watch)->processes) {
            int64_t busy = busy_ns(*each);
            size_t place = candidates.count;
            if (busy >= LEAST_BUSY_NS && map_add_once(&added, address_key(*each)))
                *LIST_ADD(candidates) = (struct candidate){
                    {text_format("%s %d", text_or((*each)->program, "pid"), (*each)->pid),
                     .watched = *each},
                    place,
                    busy};
        }
    *all = candidates.count;
    LIST_SORT(candidates, compare_weights);
    candidates.count = candidates.count < most ? candidates.count : most;
    LIST_SORT(candidates, compare_places);
    flame_row_list rows = {0};
    EACH (candidate, candidates)
        *LIST_ADD(rows) = candidate->row;
    return rows;
}

static const char *phase_name(const struct watched_stretch *stretch)
{
    if (!stretch->activity)
        return stretch->owner ? text_or(stretch->owner->package, path_base(stretch->owner->file))
                              : thread_state_names[stretch->state];
    const char *name = activity_names[stretch->activity];
    return stretch->what ? text_format("%s %s", name, stretch->what) : name;
}

/* Every module's body has the same name, so it goes by its file. */
static const char *call_name(const struct python_function *function)
{
    if (!text_equal(function->function, MODULE_FUNCTION))
        return function->function;
    const char *file = path_base(function->file);
    return text_equal(file, "__init__.py") ? path_base(path_folder(function->file)) : file;
}

static void bar_extend(struct flame_bar *bar, const struct watched_stretch *stretch)
{
    bar->ns = stretch->start + stretch->ns - bar->start;
    bar->state_ns[stretch->state] += stretch->ns;
    bar->activity = bar->activity == stretch->activity ? bar->activity : ACTIVITY_OTHER;
}

static flame_bar_list bars_join(const struct watched *watched)
{
    flame_bar_list bars = {0};
    LIST(size_t) calls = {0}; /* the places in `bars` of the last stretch's path */
    size_t phase = 0;
    int64_t end = 0;
    EACH (stretch, watched->stretches) {
        bool follows = bars.count && stretch->start - end < GAP_NS;
        const char *name = phase_name(stretch);
        if (!follows || !text_equal(bars.items[phase].name, name)) {
            phase = bars.count;
            *LIST_ADD(bars) = (struct flame_bar){stretch->start, .name = name, stretch->activity};
        }
        bar_extend(&bars.items[phase], stretch);
        size_t shared = 0;
        while (follows && shared < calls.count && shared < stretch->path.count &&
               bars.items[calls.items[shared]].function == stretch->path.items[shared])
            shared++;
        for (calls.count = shared; calls.count < stretch->path.count;) {
            const struct python_function *function = stretch->path.items[calls.count];
            *LIST_ADD(calls) = bars.count;
            *LIST_ADD(bars) =
                (struct flame_bar){stretch->start, .depth = (int)calls.count,
                                   .activity = stretch->activity, .function = function};
        }
        EACH (place, calls)
            bar_extend(&bars.items[*place], stretch);
        end = stretch->start + stretch->ns;
    }
    memory_free(calls.items);
    return bars;
}

/* A caller is never shorter than what it calls, and the sort is stable, so it is kept first. */
static int compare_lengths(const void *a, const void *b)
{
    int64_t x = ((const struct flame_bar *)a)->ns, y = ((const struct flame_bar *)b)->ns;
    return (x < y) - (x > y);
}

static int compare_starts(const void *a, const void *b)
{
    const struct flame_bar *x = a, *y = b;
    return x->start != y->start ? (x->start > y->start) - (x->start < y->start)
                                : x->depth - y->depth;
}

flame_bar_list flame_bars(const struct watched *watched, int64_t origin, size_t most,
                          size_t *left_out)
{
    flame_bar_list bars = bars_join(watched);
    if (bars.count > most) {
        LIST_SORT(bars, compare_lengths);
        *left_out += bars.count - most;
        bars.count = most;
        LIST_SORT(bars, compare_starts);
    }
    /* A damaged trace may put a watch centuries from the job. */
    const int64_t farthest_us = INT64_MAX / 4000, offset_us = watched->watch->start_us - origin;
    int64_t offset = 1000 * (offset_us < 0 ? 0 : offset_us < farthest_us ? offset_us : farthest_us);
    EACH (bar, bars) {
        bar->start += offset;
        bar->name = bar->function ? call_name(bar->function) : bar->name;
    }
    return bars;
}
