#include "report/watch/watcher.h"

#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "report/base/clock.h"
#include "report/base/units.h"
#include "report/watch/family.h"
#include "report/watch/last_stacks.h"
#include "report/watch/locks/locks.h"
#include "report/watch/process/bytecode.h"
#include "report/watch/process/caches.h"
#include "report/watch/process/procfs.h"
#include "report/watch/process/recompiles.h"
#include "report/watch/ranks/stands.h"
#include "report/watch/sample.h"

/* Seconds between samples. They grow to the longest over the minutes after the last span. */
static const double shortest_pause = 0.02, longest_pause = 0.1, pause_per_quiet_second = 0.001;

/* Sampling takes at most this share of a core, and slows down where it fills the trace. */
static const double sampling_share = 0.01, lines_per_slowdown = 20000;

/* For a read that blocks, as one does while the job waits for a dead mount. `attach` has
 * the last stacks of every process still to read. */
static const double stopping_patience = 1, attached_patience = 5;

/* The thread's own blocks are released after each round. What lasts longer comes from malloc(). */
struct watcher {
    struct watch_order order;
    pthread_t thread;
    bool joined;
    int stop_event;
    struct family family;
    struct span_log log;
    int64_t busy_at;   /* when a span was last under way */
    double round_cost; /* in seconds of CPU time, as a moving average */
};

static int64_t watch_time(const struct watcher *watcher)
{
    return clock_ns(CLOCK_MONOTONIC) - watcher->order.start_ns;
}

static void round_make(struct watcher *watcher)
{
    struct family *family = &watcher->family;
    family_search(family, watch_time(watcher));
    double before = clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    for (struct member **link = &family->members; *link;) {
        int64_t now = watch_time(watcher);
        if (!sample_take(&watcher->log, *link, family->members, now, watcher->order.attached)) {
            stands_leave(&watcher->log, *link, now);
            family_remove(family, link);
            continue;
        }
        if (!activity_recurs((*link)->span.doing.activity))
            watcher->busy_at = now;
        bytecode_follow(&watcher->log, *link, now);
        recompiles_follow(&watcher->log, *link, now);
        caches_follow(&watcher->log, *link, now);
        link = &(*link)->next;
    }
    stands_follow(&watcher->log, family->members, watch_time(watcher));
    watcher->round_cost +=
        (clock_seconds(CLOCK_THREAD_CPUTIME_ID) - before - watcher->round_cost) / 8;
    /* A look into a lock takes a while, so a round has one at most. */
    for (struct member *member = family->members; member; member = member->next)
        if (locks_follow(&watcher->log, member, family->members, watch_time(watcher)))
            break;
    memory_release_all();
}

static double pause_choose(const struct watcher *watcher)
{
    double quiet = units_seconds(watch_time(watcher) - watcher->busy_at);
    double pause = fmin(shortest_pause + quiet * pause_per_quiet_second, longest_pause);
    return fmax(pause * (1 + (double)watcher->log.lines / lines_per_slowdown),
                watcher->round_cost / sampling_share);
}

static bool is_stopped(const struct watcher *watcher, double pause)
{
    return poll(&(struct pollfd){.fd = watcher->stop_event, .events = POLLIN}, 1,
                (int)lround(pause * 1000)) > 0;
}

/* Where the job has just ended, the last round closes its spans. */
static void watch_end(struct watcher *watcher)
{
    if (watcher->family.members || watcher->order.attached)
        round_make(watcher);
    int64_t end = watch_time(watcher);
    stands_close(&watcher->log, watcher->family.members, end, watcher->order.attached);
    for (struct member *member = watcher->family.members; member; member = member->next) {
        sample_end(&watcher->log, member, end, SPAN_UNFINISHED);
        if (watcher->order.attached)
            last_stacks_write(&watcher->log, member, end);
        memory_release_all();
    }
    struct line line;
    line_begin(&line, EVENT_WATCH_END, watcher->order.pid, watcher->order.pid, end);
    span_log_write(&watcher->log, &line);
    family_release(&watcher->family);
    free(watcher->log.functions);
}

static void *watch_keep(void *data)
{
    struct watcher *watcher = data;
    for (double pause = watcher->order.attached ? 0 : shortest_pause; !is_stopped(watcher, pause);
         pause = pause_choose(watcher)) {
        round_make(watcher);
        if (!watcher->family.members && watcher->order.attached)
            break;
    }
    watch_end(watcher);
    return NULL;
}

static void watch_begin(struct watcher *watcher)
{
    const struct watch_order *order = &watcher->order;
    struct utsname machine;
    uname(&machine);
    struct line line;
    line_begin(&line, EVENT_WATCH, order->pid, order->pid, 0);
    line_number(&line, "start", order->start_us);
    line_string(&line, "host", machine.nodename);
    line_flag(&line, "attached", order->attached);
    span_log_write(&watcher->log, &line);
}

struct watcher *watcher_start(const struct watch_order *order)
{
    struct watcher *watcher = NEW(struct watcher);
    *watcher = (struct watcher){*order, .stop_event = eventfd(0, EFD_CLOEXEC),
                                .family = {.root = order->pid, .mark = order->mark},
                                .log = {.file = order->file}};
    if (watcher->stop_event < 0 || order->file < 0 || !procfs_is_ours())
        return NULL;
    watch_begin(watcher);

    /* Signals are for the thread that passes them on to the job. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&watcher->thread, NULL, watch_keep, watcher);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error ? NULL : watcher;
}

struct watcher *watcher_start_for(const struct launch *launch)
{
    return watcher_start(&(struct watch_order){launch->pid, launch->file, launch->start_us,
                                               launch->start_ns, .mark = launch->mark});
}

void watcher_wait(struct watcher *watcher, double seconds)
{
    if (!watcher || watcher->joined)
        return;
    double whole, part = modf(clock_seconds(CLOCK_REALTIME) + seconds, &whole);
    struct timespec deadline = {(time_t)whole, (long)(part * 1e9)};
    watcher->joined = pthread_timedjoin_np(watcher->thread, NULL, &deadline) == 0;
}

void watcher_ask_to_stop(struct watcher *watcher)
{
    if (watcher)
        eventfd_write(watcher->stop_event, 1);
}

void watcher_stop(struct watcher *watcher)
{
    watcher_ask_to_stop(watcher);
    if (watcher)
        watcher_wait(watcher, watcher->order.attached ? attached_patience : stopping_patience);
}
