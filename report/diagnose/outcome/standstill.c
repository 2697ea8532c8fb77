#include "report/diagnose/outcome/standstill.h"

#include <math.h>
#include <signal.h>

#include "report/base/units.h"

/* The seconds from which a wait is reported, and from which `run` interrupts the job for it. The
 * less sure it is that a rank waits for others, the longer it may be at work. */
static const struct {
    double reported, news;
} patience[] = {
    [STAND_NATIVE] = {10, 60},
    [STAND_LIKELY] = {5, 20},
    [STAND_COLLECTIVE] = {3, 5},
    [STAND_RENDEZVOUS] = {3, 5},
};

/* Whoever attaches suspects a hang already, and watches for two seconds. */
static const double attached_patience = 1;

/* A job that has run for long may well stop for a checkpoint, so news of a rank that is at work
 * takes a share of the job's age. */
static const double working_patience = 10, age_share = 0.05, longest_working_patience = 300;

/* A wait is usual up to this multiple of an earlier one in the same place. */
static const double usual_factor = 2;

/* A rank that is interrupted leaves its wait, and takes a moment to say so or to end. */
enum { DYING_US = 2000000 };

/* A stretch that is shorter than this may be the one sample that fell between two polls. */
enum { LEAST_TELLING_NS = 100000000 };
static const double least_working_share = 0.05;

/* The job did not fail for a reason of its own, but was stopped, or gave up on its peers. */
static bool ends_a_wait(const struct symptom *root)
{
    return root->signal == SIGKILL || root->signal == SIGTERM || root->signal == SIGINT ||
           root->signal == SIGHUP || symptom_role(root) != ROLE_CAUSE ||
           root->kind == SYMPTOM_EXIT ||
           text_matches_any("*Timeout* *Dist*Error", text_or(root->type, "")) ||
           text_matches_any("*[Tt]imed?out* *[Tt]imeout*", text_or(root->message, ""));
}

static int64_t earlier_of(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* When the first rank said that it was being ended, or else when the last one had ended. */
static int64_t ending_time_us(const struct job_outcome *outcome, const peer_list *peers)
{
    int64_t first_said = outcome->root->time_us, last_gone = 0;
    EACH (each, *peers) {
        const struct peer *peer = *each;
        const struct course *course =
            peer->process ? courses_get(&outcome->courses, peer->process) : NULL;
        if (course && course->last && course->last->said)
            first_said = earlier_of(first_said, course->last->time_us);
        const struct stand *last = peer_stand_at(peer, INT64_MAX);
        int64_t gone = !last ? 0 : last->gone_at ? peer_time_us(peer, last->gone_at) : INT64_MAX;
        last_gone = gone > last_gone ? gone : last_gone;
    }
    return last_gone ? earlier_of(first_said, last_gone) : first_said;
}

static struct standing standing_at(const struct peer *peer, int64_t end_us)
{
    const struct stand *stand = peer_stand_at(peer, end_us);
    const struct process *process = peer->process;
    struct standing standing = {peer, .stand = stand};
    if (!stand) {
        standing.gone = process && process->ending.known &&
                        process->start_us + process->latest / 1000 < end_us - DYING_US;
        return standing;
    }
    int64_t until_us = peer_time_us(peer, stand->until);
    standing.gone = stand->gone_at && peer_time_us(peer, stand->gone_at) < end_us - DYING_US;
    if (!stand->moving && (stand->end == STAND_GOES_ON || until_us >= end_us - DYING_US))
        standing.seconds =
            (double)(earlier_of(until_us, end_us) - peer_time_us(peer, stand->from)) / 1e6;
    return standing;
}

/* A rank in compiled code counts as waiting only where no rank is known to. */
static void waiters_mark(struct standstill *standstill)
{
    enum stand_place least = STAND_NATIVE;
    EACH (rank, standstill->ranks)
        if (rank->seconds > 0 && stand_is_wait(rank->stand, STAND_LIKELY))
            least = STAND_LIKELY;
    EACH (rank, standstill->ranks) {
        rank->waits = rank->seconds > 0 && stand_is_wait(rank->stand, least);
        standstill->waiting += rank->waits;
        if (rank->waits && (!standstill->first || rank->seconds > standstill->first->seconds))
            standstill->first = rank;
    }
}

/* What a process did during a wait. */
struct doings {
    const struct watched_stretch *last;
    int64_t ns, working_ns;
};

static struct doings doings_of(const struct watched *watched, int64_t since_us, int64_t end_us)
{
    struct doings doings = {0};
    EACH (stretch, watched->stretches) {
        int64_t start_us = watched->watch->start_us + stretch->start / 1000;
        if (start_us >= end_us - DYING_US)
            break;
        doings.last = stretch->owner && stretch->ns >= LEAST_TELLING_NS ? stretch : doings.last;
        if (start_us >= since_us) {
            doings.ns += stretch->ns;
            doings.working_ns += stretch->state >= THREAD_SOCKET ? stretch->ns : 0;
        }
    }
    return doings;
}

/* A rank that waits for its data is held up by a worker that is in the user's own code. */
static void worker_find(struct standing *rank, int64_t since_us, int64_t end_us)
{
    EACH (each, rank->peer->watched->watch->processes) {
        if ((*each)->ppid != rank->peer->pid)
            continue;
        struct doings doings = doings_of(*each, since_us, end_us);
        if (doings.ns && doings.last && python_function_is_users(doings.last->owner))
            rank->workers_stretch = doings.last;
    }
}

/* Gives whether it is at work. One that only polls moves too, but does nothing. */
static bool absence_examine(struct standing *rank, int64_t since_us, int64_t end_us)
{
    const struct stand *stand = rank->stand;
    if (rank->gone || rank->waits || (stand && stand->stopped))
        return false;
    if (stand && stand->state == THREAD_PROCESS)
        worker_find(rank, since_us, end_us);
    if (rank->workers_stretch && rank->workers_stretch->state >= THREAD_DISK)
        return true;
    if (stand && rank->seconds > 0)
        return stand->activity == ACTIVITY_COMPILE ||
               (stand->place != STAND_NATIVE && stand->state >= THREAD_DISK);

    /* A rank that moves is noted only when one on its own host stands still. */
    struct doings doings = doings_of(rank->peer->watched, since_us, end_us);
    if (!stand || peer_time_us(rank->peer, stand->until) < since_us)
        rank->stretch = doings.last;
    return (double)doings.working_ns >= (double)doings.ns * least_working_share;
}

static bool is_idle_server(const struct standstill *standstill)
{
    EACH (rank, standstill->ranks)
        if (!rank->waits && !rank->gone &&
            stand_is_for_want_of_work(standstill->first->stand, rank->stand))
            return true;
    /* The server may be on another host, or have a `run` of its own. */
    return standstill->unseen && standstill->first->stand->receives && !standstill->attached;
}

static bool is_usual(const struct standing *rank)
{
    EACH (earlier, rank->peer->watched->stands)
        if (earlier < rank->stand && earlier->site == rank->stand->site &&
            earlier->place == rank->stand->place &&
            rank->seconds < usual_factor * stand_seconds(earlier))
            return true;
    return false;
}

static bool is_worth_telling(const struct standstill *standstill)
{
    const struct standing *first = standstill->first;
    if (first->seconds <
        (standstill->attached ? attached_patience : patience[first->stand->place].reported))
        return false;
    /* Nothing but the others' stillness says that compiled code is waiting, and not at work. */
    if (first->stand->place == STAND_NATIVE && standstill->progress)
        return false;
    bool alone = standstill->ranks.count == 1 && !standstill->unseen;
    if (alone && first->stand->place < STAND_COLLECTIVE)
        return false;
    return !is_idle_server(standstill) &&
           (!is_usual(first) ||
            standstill->waiting == standstill->ranks.count + standstill->unseen);
}

const struct standstill *standstill_find(const struct trace *trace, const peer_list *peers,
                                         const struct job_outcome *outcome)
{
    struct standstill *standstill = NEW(struct standstill);
    standstill->attached = trace_attachment(trace);
    const struct symptom *root = outcome ? outcome->root : NULL;
    if (root ? !ends_a_wait(root) : outcome && trace_ending(trace)->known)
        return NULL;
    standstill->lasts = !root;
    int64_t end_us = root ? ending_time_us(outcome, peers) : INT64_MAX;
    EACH (peer, *peers)
        *LIST_ADD(standstill->ranks) = standing_at(*peer, end_us);
    waiters_mark(standstill);
    if (!standstill->first)
        return NULL;
    int64_t unseen = standstill->first->stand->world_size - (int64_t)peers->count;
    standstill->unseen = unseen > 0 ? (size_t)unseen : 0;
    const struct standing *first = standstill->first;
    EACH (rank, standstill->ranks)
        standstill->progress |=
            absence_examine(rank, peer_time_us(first->peer, first->stand->from), end_us);
    if (root && !standstill->progress) {
        standstill->ended_by = root;
        standstill->cost = (struct cost){true, standstill->first->stand->place < STAND_COLLECTIVE};
    }
    return is_worth_telling(standstill) ? standstill : NULL;
}

bool standstill_is_news(const struct standstill *standstill)
{
    const struct standing *first = standstill->first;
    double least = patience[first->stand->place].news;
    if (standstill->progress || standstill->unseen || standstill->ranks.count == 1)
        least = fmax(fmax(least, working_patience),
                     fmin(units_seconds(first->stand->from) * age_share, longest_working_patience));
    return first->seconds >= least;
}
