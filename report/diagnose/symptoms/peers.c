#include "report/diagnose/symptoms/peers.h"

#include "report/base/map.h"
#include "report/base/units.h"

struct index {
    struct map watched, processes, launchers, taken;
};

static const char *key_of(const char *host, int pid)
{
    return text_format("%d %s", pid, text_or(host, ""));
}

static const struct stand *last_stand(const struct watched *watched)
{
    return watched && watched->stands.count ? &watched->stands.items[watched->stands.count - 1]
                                            : NULL;
}

/* A launcher may wait for other hosts before it starts its ranks, and is not noted after that. */
static void launchers_mark(struct index *index, const struct watched *rank)
{
    enum { DEEPEST = 16 };
    const struct watched *above = rank;
    for (int depth = 0; above && depth < DEEPEST; depth++) {
        const char *key = key_of(rank->watch->host, above->ppid);
        above = map_get(&index->watched, key);
        const struct stand *last = last_stand(above);
        if (!last || last->until < rank->stands.items[0].at)
            map_put(&index->launchers, key)->value = index;
    }
}

static struct index index_make(const struct trace *trace)
{
    struct index index = {0};
    EACH (process, trace->processes)
        map_put(&index.processes, key_of((*process)->host, (*process)->pid))->value = *process;
    EACH (watch, trace->watches)
        EACH (each, (*watch)->processes)
            map_put(&index.watched, key_of((*watch)->host, (*each)->pid))->value = *each;
    EACH (watch, trace->watches)
        EACH (each, (*watch)->processes)
            if ((*each)->stands.count)
                launchers_mark(&index, *each);
    return index;
}

static void peer_add(peer_list *peers, struct index *index, int number, const char *host, int pid)
{
    static const struct watch no_watch;
    static const struct watched unwatched = {.watch = &no_watch};
    const char *key = key_of(host, pid);
    if (map_get(&index->launchers, key) || !map_add_once(&index->taken, key) ||
        (number != NOT_KNOWN && !map_add_once(&index->taken, key_of(host, -1 - number))))
        return;
    const struct watched *watched = map_get(&index->watched, key);
    struct peer *peer = NEW(struct peer);
    *peer = (struct peer){number, pid, text_or(host, "an unknown host"),
                          map_get(&index->processes, key), watched ? watched : &unwatched};
    *LIST_ADD(*peers) = peer;
}

/* A rank may start as a shell script, or under `timeout`. */
static const struct process *first_python(const struct index *index, const struct rank *rank)
{
    EACH (process, rank->processes) {
        const struct watched *watched =
            map_get(&index->watched, key_of((*process)->host, (*process)->pid));
        if (watched && watched->python)
            return *process;
    }
    return rank->own;
}

static int compare_numbers(const void *a, const void *b)
{
    int x = (*(const struct peer *const *)a)->number, y = (*(const struct peer *const *)b)->number;
    return (x > y) - (x < y);
}

peer_list peers_find(const struct trace *trace)
{
    peer_list peers = {0};
    if (!trace->watches.count)
        return peers;
    struct index index = index_make(trace);
    /* The newest first, since torchrun may have started its ranks again. */
    EACH (watch, trace->watches)
        for (size_t i = (*watch)->processes.count; i-- > 0;) {
            const struct watched *watched = (*watch)->processes.items[i];
            const struct stand *stand = last_stand(watched);
            if (stand)
                peer_add(&peers, &index,
                         stand->numbered && stand->rank >= 0 && stand->rank < INT32_MAX
                             ? (int)stand->rank
                             : NOT_KNOWN,
                         (*watch)->host, watched->pid);
        }
    rank_list ranks = ranks_find(trace);
    EACH (rank, ranks)
        peer_add(&peers, &index, (*rank)->number, (*rank)->own->host,
                 first_python(&index, *rank)->pid);
    LIST_SORT(peers, compare_numbers);
    return peers;
}

int64_t peer_time_us(const struct peer *peer, int64_t ns)
{
    return peer->watched->watch->start_us + ns / 1000;
}

const struct stand *peer_stand_at(const struct peer *peer, int64_t time_us)
{
    const stand_list *stands = &peer->watched->stands;
    size_t low = 0;
    for (size_t high = stands->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (peer_time_us(peer, stands->items[middle].at) <= time_us)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &stands->items[low - 1] : NULL;
}

bool stand_is_wait(const struct stand *stand, enum stand_place least)
{
    return stand && !stand->moving && stand->place >= least;
}

double stand_seconds(const struct stand *stand)
{
    return units_seconds(stand->until - stand->from);
}

bool stand_is_for_want_of_work(const struct stand *wait, const struct stand *other)
{
    if (!other || other->stopped || wait->place == STAND_RENDEZVOUS)
        return false;
    return other->place == STAND_SERVING ||
           (wait->receives && other->place == STAND_ELSEWHERE && !other->activity &&
            (other->state == THREAD_WAITING || other->state == THREAD_SOCKET));
}
