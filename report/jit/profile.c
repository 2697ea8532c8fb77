#include "report/jit/profile.h"

#include <math.h>
#include <string.h>

#include "report/base/map.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/units.h"
#include "report/jit/awaited.h"
#include "report/jit/background.h"

/* The start is over at the first pause of this length that is also longer than all before it. */
static const double least_pause = 10;

/* Samples are saved in whole microseconds, which leaves slivers between them. */
static const double least_piece = 1e-4;

/* A shorter wait for data or peers is part of a step of the work, and no part of the start. */
static const double least_of_a_start = 1;

/* A claim to a stretch of time. The one of most weight gets it. */
struct claim {
    double start, end;
    enum activity activity;
    int weight;
    bool warm;
    const char *what;
    const struct watched *watched;         /* of a stretch, */
    const struct watched_stretch *stretch; /* and else NULL */
};
typedef LIST(struct claim) claim_list;

/* Of two idle processes, the one that the other started is the one that is waited for. */
enum { DEEPEST = 8, PER_STATE = 2 * DEEPEST, PER_ACTIVITY = THREAD_STATE_COUNT * PER_STATE };

static int activity_weight(enum activity activity)
{
    return (int)activity * PER_ACTIVITY;
}

/* Whatever a process is in, it is not the reason while it only waits for another. */
static int stretch_weight(const struct watched_stretch *stretch, int depth)
{
    if (stretch->activity == ACTIVITY_PEERS)
        return THREAD_WAITING * PER_STATE + DEEPEST;
    if (stretch->activity && stretch->state != THREAD_PROCESS)
        return activity_weight(stretch->activity);
    return (int)stretch->state * PER_STATE + (stretch->state < THREAD_SOCKET ? depth : 0);
}

static double offset_of(const struct profile *profile, int64_t start_us)
{
    return (double)(start_us - profile->origin_us) / 1e6;
}

static void window_find(struct profile *profile, const struct trace *trace)
{
    const struct watch *attachment = trace_attachment(trace);
    if (attachment) {
        *profile = (struct profile){attachment->start_us, units_seconds(attachment->latest),
                                    .attached = true};
        return;
    }
    profile->origin_us = INT64_MAX;
    EACH (watch, trace->watches)
        if ((*watch)->start_us < profile->origin_us)
            profile->origin_us = (*watch)->start_us;
    EACH (watch, trace->watches)
        profile->seconds = fmax(profile->seconds, offset_of(profile, (*watch)->start_us) +
                                                      units_seconds((*watch)->latest));
    EACH (each, trace->processes)
        if ((*each)->launched)
            profile->seconds = fmax(profile->seconds, offset_of(profile, (*each)->start_us) +
                                                          units_seconds((*each)->latest));
}

/* A module that is a library has no frame to tell its name, but its load has. */
static const char *loaded_module_name(const struct trace *trace, const struct watched *watched,
                                      int64_t start, int64_t ns)
{
    enum { LEAST_WORTH_A_SEARCH_NS = 100000000 };
    if (ns < LEAST_WORTH_A_SEARCH_NS)
        return NULL;
    int64_t middle_us = watched->watch->start_us + (start + ns / 2) / 1000;
    EACH (each, trace->processes) {
        if ((*each)->pid != watched->pid || !text_equal((*each)->host, watched->watch->host))
            continue;
        int64_t since_us = middle_us - (*each)->start_us;
        EACH (load, (*each)->loads) {
            const char *name = path_base(load->requested);
            if (name && load->start / 1000 <= since_us &&
                since_us - load->start / 1000 <= load->ns / 1000)
                return text_slice(name, strcspn(name, "."));
        }
    }
    return NULL;
}

/* A span knows its lock's path and its exact ends. An older trace has nothing but spans. */
static bool spans_serve(const struct watched *watched, enum activity activity)
{
    return activity >= ACTIVITY_GPU_START || !watched->stretches.count;
}

static void spans_claim(claim_list *claims, const struct profile *profile,
                        const struct trace *trace, const struct watched *watched)
{
    double offset = offset_of(profile, watched->watch->start_us);
    EACH (span, watched->spans) {
        bool nameless = span->activity == ACTIVITY_IMPORT && !span->what;
        if (span->activity != ACTIVITY_COMPILE && spans_serve(watched, span->activity))
            *LIST_ADD(*claims) = (struct claim){
                offset + units_seconds(span->start), offset + units_seconds(span->start + span->ns),
                span->activity, activity_weight(span->activity),
                .what = nameless ? loaded_module_name(trace, watched, span->start, span->ns)
                                 : span->what};
    }
}

static int depth_of(const struct map *by_pid, const struct watched *watched)
{
    int depth = 0;
    while (depth < DEEPEST - 1 && (watched = watched_parent(by_pid, watched)))
        depth++;
    return depth;
}

static void stretches_claim(claim_list *claims, const struct profile *profile,
                            const struct trace *trace, const struct watched *watched,
                            const struct map *by_pid)
{
    double offset = offset_of(profile, watched->watch->start_us);
    int depth = depth_of(by_pid, watched);
    EACH (stretch, watched->stretches) {
        if (spans_serve(watched, stretch->activity))
            continue;
        const char *what = watched_stretch_subject(watched, stretch);
        if (!what && stretch->activity == ACTIVITY_IMPORT)
            what = loaded_module_name(trace, watched, stretch->start, stretch->ns);
        bool in_background = stretch->activity == ACTIVITY_NETWORK &&
                             watched_is_in_background(by_pid, watched, stretch->start, stretch->ns);
        *LIST_ADD(*claims) = (struct claim){offset + units_seconds(stretch->start),
                                            offset + units_seconds(stretch->start + stretch->ns),
                                            stretch->activity,
                                            in_background ? 0 : stretch_weight(stretch, depth),
                                            .what = what,
                                            watched,
                                            stretch};
    }
}

static void watch_claim(claim_list *claims, const struct profile *profile,
                        const struct trace *trace, const struct watch *watch)
{
    struct map by_pid = watched_by_pid(watch);
    EACH (watched, watch->processes) {
        spans_claim(claims, profile, trace, *watched);
        stretches_claim(claims, profile, trace, *watched, &by_pid);
    }
}

/* A timed call is more exact than a sample. */
static void gpu_starts_claim(claim_list *claims, const struct profile *profile,
                             const struct process *process)
{
    double offset = offset_of(profile, process->start_us);
    EACH (call, process->calls) {
        if (call->kind != CALL_INIT && call->kind != CALL_CONTEXT && call->kind != CALL_START)
            continue;
        double start = units_seconds(call->start);
        double end = call->ns == NOT_KNOWN ? units_seconds(process->latest)
                                           : start + units_seconds(call->ns);
        *LIST_ADD(*claims) =
            (struct claim){offset + start, offset + end, ACTIVITY_GPU_START,
                           activity_weight(ACTIVITY_GPU_START) + 1, .what = call->function};
    }
}

static claim_list claims_list(const struct profile *profile, const struct trace *trace,
                              const struct jit_time *time)
{
    claim_list claims = {0};
    double offset = offset_of(profile, time->origin_us);
    EACH (compile, time->compiles)
        *LIST_ADD(claims) = (struct claim){offset + compile->start,
                                           offset + compile->end,
                                           ACTIVITY_COMPILE,
                                           activity_weight(ACTIVITY_COMPILE),
                                           .warm = compile->culprit->warm,
                                           .what = text_or(compile->culprit->compiler, "driver")};
    EACH (watch, trace->watches)
        watch_claim(&claims, profile, trace, *watch);
    EACH (each, trace->processes)
        gpu_starts_claim(&claims, profile, *each);
    return claims;
}

static int compare_claims(const void *a, const void *b)
{
    const struct claim *x = a, *y = b;
    if (x->weight != y->weight)
        return y->weight - x->weight;
    return (x->start > y->start) - (x->start < y->start);
}

/* The part of a claim that it won. */
struct grant {
    double start, end;
    const struct claim *claim;
};
typedef LIST(struct grant) grant_list;

static int compare_grants(const void *a, const void *b)
{
    const struct grant *x = a, *y = b;
    return (x->start > y->start) - (x->start < y->start);
}

/* Claims of one weight, by their starts, get the moments that no earlier or weightier one took. */
static void claims_settle(grant_list *grants, double seconds, const struct claim *claim,
                          const struct claim *end)
{
    size_t taken_count = grants->count, next = 0;
    for (double now = 0; claim < end; claim++) {
        double until = fmin(claim->end, seconds);
        for (now = fmax(now, claim->start); now < until;) {
            while (next < taken_count && grants->items[next].end <= now)
                next++;
            struct grant taken =
                next < taken_count ? grants->items[next] : (struct grant){until, .end = until};
            if (taken.start > now)
                *LIST_ADD(*grants) = (struct grant){now, fmin(taken.start, until), claim};
            now = fmin(taken.end, until);
        }
    }
    LIST_SORT(*grants, compare_grants);
}

static grant_list grants_list(claim_list *claims, double seconds)
{
    grant_list grants = {0};
    LIST_SORT(*claims, compare_claims);
    for (size_t first = 0, end = 0; first < claims->count; first = end) {
        while (end < claims->count && claims->items[end].weight == claims->items[first].weight)
            end++;
        claims_settle(&grants, seconds, claims->items + first, claims->items + end);
    }
    return grants;
}

static struct profile_row *row_find(struct profile *profile, struct map *rows,
                                    enum activity activity, const char *what)
{
    char *key = text_format("%d %s", activity, text_or(what, ""));
    struct map_entry *entry = map_put(rows, key);
    memory_free(key);
    if (!entry->value) {
        entry->value = *LIST_ADD(profile->rows) = NEW(struct profile_row);
        *(struct profile_row *)entry->value = (struct profile_row){activity, .what = what};
    }
    return entry->value;
}

static const struct python_function *users_caller(const struct watched_stretch *stretch)
{
    for (size_t i = stretch->path.count; i-- > 0;)
        if (python_function_is_users(stretch->path.items[i]) &&
            *stretch->path.items[i]->file != '<')
            return stretch->path.items[i];
    return NULL;
}

/* `awaited` names the claim's process, where its peers waited for it meanwhile. */
static void piece_add(struct profile *profile, struct map *rows, struct grant grant,
                      const char *awaited)
{
    const struct claim *claim = grant.claim;
    double seconds = grant.end - grant.start;
    if (claim->stretch && seconds < least_piece)
        return;
    struct profile_row *row =
        row_find(profile, rows, awaited ? ACTIVITY_PEERS : claim->activity, claim->what);
    *LIST_ADD(profile->pieces) = (struct profile_piece){grant.start, grant.end, row};
    row->warm = claim->warm;
    if (!claim->stretch)
        return;
    row->state_seconds[claim->stretch->state] += seconds;
    if (seconds > row->longest_piece) {
        row->longest_piece = seconds;
        row->owner = claim->stretch->owner;
        row->caller = users_caller(claim->stretch);
        row->awaited = awaited;
    }
}

/* Where ranks wait for one that is in no phase, the wait is the phase, and that rank's function is
 * its reason. */
static void pieces_make(struct profile *profile, const struct trace *trace,
                        const grant_list *grants)
{
    struct map rows = {0};
    struct peer_waits waits = peer_waits_find(trace, profile->origin_us);
    EACH (each, *grants) {
        const struct claim *claim = each->claim;
        const char *awaited =
            claim->stretch && !claim->activity ? peer_waits_member(&waits, claim->watched) : NULL;
        for (struct grant part = *each; part.start < each->end; part.start = part.end) {
            part.end = each->end;
            bool waited = awaited && peer_waits_cover(&waits, part.start, &part.end);
            piece_add(profile, &rows, part, waited ? awaited : NULL);
        }
    }
    double unnamed = profile->seconds;
    EACH (piece, profile->pieces)
        unnamed -= piece->end - piece->start;
    row_find(profile, &rows, ACTIVITY_OTHER, NULL)->seconds = fmax(unnamed, 0);
}

static void rows_add_up(struct profile *profile)
{
    double busy_until = 0;
    bool late = false;
    EACH (piece, profile->pieces) {
        struct profile_row *row = (struct profile_row *)piece->row;
        double seconds = piece->end - piece->start;
        row->first_at = row->seconds > 0 ? row->first_at : piece->start;
        row->seconds += seconds;
        if (!row->activity || (activity_recurs(row->activity) && seconds < least_of_a_start))
            continue;
        late |= !profile->attached && piece->start - busy_until >= fmax(least_pause, busy_until);
        row->late_at = !late || row->late_seconds > 0 ? row->late_at : piece->start;
        row->late_seconds += late ? seconds : 0;
        busy_until = piece->end;
    }
}

static int compare_rows(const void *a, const void *b)
{
    const struct profile_row *x = *(struct profile_row *const *)a;
    const struct profile_row *y = *(struct profile_row *const *)b;
    if (x->activity != y->activity)
        return (int)y->activity - (int)x->activity;
    if (!x->activity && !x->what != !y->what)
        return x->what ? -1 : 1;
    return (x->seconds < y->seconds) - (x->seconds > y->seconds);
}

static bool any_stack_was_read(const struct trace *trace)
{
    EACH (watch, trace->watches)
        EACH (watched, (*watch)->processes)
            if ((*watched)->python && !(*watched)->obstacle)
                return true;
    return false;
}

static bool any_says_much(const claim_list *claims, const struct profile *profile)
{
    EACH (claim, *claims)
        if (!claim->stretch || profile->seconds >= PROFILE_SLOW_SECONDS)
            return true;
    return false;
}

const struct profile *profile_make(const struct trace *trace, const struct jit_time *time)
{
    if (!trace->watches.count)
        return NULL;
    struct profile *profile = NEW(struct profile);
    window_find(profile, trace);
    claim_list claims = claims_list(profile, trace, time);
    if (!any_says_much(&claims, profile) && !any_stack_was_read(trace))
        return NULL;

    grant_list grants = grants_list(&claims, profile->seconds);
    pieces_make(profile, trace, &grants);
    memory_free(grants.items);
    memory_free(claims.items);
    rows_add_up(profile);
    LIST_SORT(profile->rows, compare_rows);
    return profile;
}

enum thread_state profile_row_state(const struct profile_row *row)
{
    enum thread_state longest = THREAD_UNKNOWN;
    for (enum thread_state state = 0; state < THREAD_STATE_COUNT; state++)
        longest = row->state_seconds[state] > row->state_seconds[longest] ? state : longest;
    return longest;
}

double profile_activity_seconds(const struct profile *profile, enum activity activity)
{
    double seconds = 0;
    EACH (row, profile->rows)
        seconds += (*row)->activity == activity ? (*row)->seconds : 0;
    return seconds;
}
