#include "report/diagnose/rules/ranks/delays.h"

#include <math.h>

#include "report/base/map.h"
#include "report/base/units.h"

/* Ranks never arrive at quite the same time, and a job of days may spend minutes on checkpoints. */
static const double least_seconds = 3, least_share = 0.1, long_wait_seconds = 60;

/* Ranks that came within this share of a wait of the last one were late with it. */
static const double together_share = 0.15;

/* Ranks spend a part of each step in collectives, so it takes more for many short waits. */
static const double least_steady_seconds = 5, least_steady_share = 0.25;

struct interval {
    int64_t from, until; /* in microseconds since 1970 */
};

struct wait {
    struct interval when;
    const struct peer *peer;
    const struct stand *stand;
};
typedef LIST(struct wait) wait_list;

static double interval_seconds(struct interval interval)
{
    return fmax((double)(interval.until - interval.from) / 1e6, 0);
}

static double seconds_shared(struct interval a, struct interval b)
{
    return interval_seconds((struct interval){a.from > b.from ? a.from : b.from,
                                              a.until < b.until ? a.until : b.until});
}

static double overlap(const struct peer *peer, const struct watched_stretch *stretch,
                      struct interval interval)
{
    int64_t from = peer_time_us(peer, stretch->start);
    return seconds_shared((struct interval){from, from + stretch->ns / 1000}, interval);
}

struct stretches {
    const struct watched_stretch *items;
    size_t count;
};

static struct stretches stretches_within(const struct peer *peer, struct interval interval)
{
    const struct watched_stretch *all = peer->watched->stretches.items;
    size_t first = watched_stretch_after(peer->watched, interval.from);
    size_t count = peer->watched->stretches.count;
    size_t end = first;
    while (end < count && peer_time_us(peer, all[end].start) < interval.until)
        end++;
    return (struct stretches){end > first ? all + first : NULL, end - first};
}

/* A rank may wait in a function that the profile does not count as a collective. */
static double seconds_waited(const struct peer *peer, struct interval interval)
{
    double sampled = 0;
    struct stretches within = stretches_within(peer, interval);
    EACH (stretch, within)
        sampled += stretch->activity == ACTIVITY_PEERS ? overlap(peer, stretch, interval) : 0;
    const struct stand *stand = peer_stand_at(peer, interval.until);
    if (!stand_is_wait(stand, STAND_LIKELY))
        return sampled;
    struct watched_stretch stood = {stand->from, .ns = stand->until - stand->from};
    return fmax(sampled, overlap(peer, &stood, interval));
}

static int compare_waits(const void *a, const void *b)
{
    int64_t x = ((const struct wait *)a)->when.from, y = ((const struct wait *)b)->when.from;
    return (x > y) - (x < y);
}

static wait_list waits_list(const peer_list *peers, const struct standstill *standstill)
{
    wait_list waits = {0};
    const struct standing *hung = standstill ? standstill->first : NULL;
    int64_t last = hung ? peer_time_us(hung->peer, hung->stand->from) : INT64_MAX;
    EACH (peer, *peers)
        EACH (stand, (*peer)->watched->stands) {
            struct interval when = {peer_time_us(*peer, stand->from),
                                    peer_time_us(*peer, stand->until)};
            if (stand_is_wait(stand, STAND_LIKELY) && when.from < last)
                *LIST_ADD(waits) = (struct wait){when, *peer, stand};
        }
    LIST_SORT(waits, compare_waits);
    return waits;
}

/* Those that waited least, and the seconds for which they did not. */
static peer_list late_ones(const peer_list *peers, struct interval interval, double *seconds)
{
    LIST(double) absences = {0};
    *seconds = 0;
    EACH (peer, *peers) {
        double absence = (*peer)->watched->stretches.count
                             ? interval_seconds(interval) - seconds_waited(*peer, interval)
                             : 0;
        *LIST_ADD(absences) = absence;
        *seconds = fmax(*seconds, absence);
    }
    peer_list late = {0};
    EACH (absence, absences)
        if (*absence >= *seconds * (1 - together_share))
            *LIST_ADD(late) = peers->items[absence - absences.items];
    memory_free(absences.items);
    return late;
}

/* The modules of an import and the functions of a compiler are too many to be told apart. */
static bool are_alike(const struct watched_stretch *a, const struct watched_stretch *b)
{
    if (!a || !b || a->activity != b->activity)
        return a == b;
    return a->activity ? text_equal(text_or(a->what, ""), text_or(b->what, ""))
                       : a->owner == b->owner && a->state == b->state;
}

static void occupation_add(struct delay *delay, const struct watched_stretch *stretch,
                           double seconds)
{
    enum { MOST_OCCUPATIONS = 256 };
    EACH (occupation, delay->occupations)
        if (are_alike(occupation->stretch, stretch)) {
            occupation->seconds += seconds;
            return;
        }
    if (seconds > 0 && delay->occupations.count < MOST_OCCUPATIONS)
        *LIST_ADD(delay->occupations) = (struct occupation){stretch, seconds};
}

static void callers_add(struct delay *delay, const struct watched_stretch *stretch, double seconds)
{
    enum { MOST_CALLERS = 256 };
    EACH (function, stretch->path) {
        struct caller *caller = NULL;
        EACH (known, delay->callers)
            caller = known->function == *function ? known : caller;
        if (!caller && delay->callers.count < MOST_CALLERS && python_function_is_users(*function)) {
            caller = LIST_ADD(delay->callers);
            *caller = (struct caller){*function, .depth = (size_t)(function - stretch->path.items)};
        }
        if (caller && caller->counted != stretch) {
            caller->seconds += seconds;
            caller->counted = stretch;
        }
    }
}

static void occupations_add(struct delay *delay, struct interval interval)
{
    if (!delay->late.count)
        return;
    const struct peer *peer = delay->late.items[0];
    int64_t born = peer->process ? peer->process->start_us : 0;
    occupation_add(delay, NULL, seconds_shared((struct interval){0, born}, interval));
    struct stretches within = stretches_within(peer, interval);
    EACH (stretch, within)
        if (stretch->activity != ACTIVITY_PEERS) {
            occupation_add(delay, stretch, overlap(peer, stretch, interval));
            callers_add(delay, stretch, overlap(peer, stretch, interval));
        }
}

static struct delay *delay_of(delay_list *delays, struct map *places, peer_list late)
{
    struct buffer key = {0};
    EACH (peer, late)
        buffer_format(&key, "%p ", (const void *)*peer);
    struct map_entry *place = map_put(places, buffer_text(&key));
    if (!place->value) {
        LIST_ADD(*delays)->late = late;
        place->value = (void *)(uintptr_t)delays->count;
    }
    return &delays->items[(uintptr_t)place->value - 1];
}

/* The first rank to arrive has the whole of a wait, and those of the others lie within it. */
static void long_waits_add(delay_list *delays, const peer_list *peers, const wait_list *waits)
{
    struct map places = {0};
    int64_t covered = 0;
    EACH (wait, *waits) {
        struct interval when = {wait->when.from > covered ? wait->when.from : covered,
                                wait->when.until};
        if (interval_seconds(when) < 1)
            continue;
        covered = when.until;
        double seconds;
        peer_list late = late_ones(peers, when, &seconds);
        if (seconds < 1 || !late.count || late.count == peers->count ||
            stand_is_for_want_of_work(wait->stand, peer_stand_at(late.items[0], when.until)))
            continue;
        struct delay *delay = delay_of(delays, &places, late);
        delay->seconds += seconds;
        delay->waits++;
        if (seconds > delay->longest) {
            delay->longest = seconds;
            delay->waiter = wait->peer;
            delay->wait = wait->stand;
        }
        occupations_add(delay, when);
    }
}

/* From when all ranks had met until the first had ended. */
static struct interval time_together(const peer_list *peers)
{
    struct interval together = {0, INT64_MAX};
    EACH (each, *peers) {
        const struct peer *peer = *each;
        int64_t met = 0, last = 0;
        EACH (stretch, peer->watched->stretches) {
            last = peer_time_us(peer, stretch->start + stretch->ns);
            met = !met && stretch->activity == ACTIVITY_PEERS ? last : met;
        }
        together.from = met > together.from ? met : together.from;
        together.until = last < together.until ? last : together.until;
    }
    return together.from ? together : (struct interval){0};
}

/* One rank that is slower at every step. */
static void steady_delay_add(delay_list *delays, const peer_list *peers, const wait_list *waits)
{
    struct interval together = time_together(peers);
    struct delay delay = {0};
    double most = 0, least = INFINITY;
    EACH (peer, *peers) {
        double waited = seconds_waited(*peer, together);
        delay.waiter = waited > most ? *peer : delay.waiter;
        most = fmax(most, waited);
        least = fmin(least, waited);
    }
    delay.seconds = most - least;
    double in_long_waits = 0;
    EACH (wait, *waits)
        if (wait->peer == delay.waiter)
            in_long_waits += seconds_shared(wait->when, together);
    if (delay.seconds - in_long_waits <
        fmax(least_steady_seconds, interval_seconds(together) * least_steady_share))
        return;
    EACH (peer, *peers)
        if (seconds_waited(*peer, together) - least <= delay.seconds * together_share)
            *LIST_ADD(delay.late) = *peer;
    occupations_add(&delay, together);
    *LIST_ADD(*delays) = delay;
}

static int compare_occupations(const void *a, const void *b)
{
    double x = ((const struct occupation *)a)->seconds, y = ((const struct occupation *)b)->seconds;
    return (x < y) - (x > y);
}

static int compare_delays(const void *a, const void *b)
{
    double x = ((const struct delay *)a)->seconds, y = ((const struct delay *)b)->seconds;
    return (x < y) - (x > y);
}

/* A server's workers wait for orders whenever it is idle, however briefly. */
static bool serves(const peer_list *peers, const wait_list *waits)
{
    EACH (peer, *peers)
        EACH (stand, (*peer)->watched->stands)
            if (stand->place == STAND_SERVING)
                return true;
    EACH (wait, *waits)
        if (wait->stand->receives && wait->stand->end != STAND_MOVED)
            return true;
    return false;
}

delay_list delays_find(const peer_list *peers, const struct standstill *standstill)
{
    delay_list all = {0}, told = {0};
    if (peers->count < 2)
        return told;
    wait_list waits = waits_list(peers, standstill);
    long_waits_add(&all, peers, &waits);
    if (!standstill && !serves(peers, &waits))
        steady_delay_add(&all, peers, &waits);
    EACH (delay, all) {
        double wall = units_seconds(delay->waiter->watched->watch->latest);
        LIST_SORT(delay->occupations, compare_occupations);
        if (delay->seconds >= least_seconds &&
            (delay->seconds >= wall * least_share || delay->longest >= long_wait_seconds))
            *LIST_ADD(told) = *delay;
    }
    LIST_SORT(told, compare_delays);
    return told;
}
