#include "report/watch/locks/locks.h"

#include <math.h>
#include <stdio.h>

#include "report/base/text.h"
#include "report/base/units.h"
#include "report/watch/locks/holder.h"
#include "report/watch/locks/which.h"

/* Most waits end before the first look. Later looks grow rarer as the wait goes on. */
static const double first_look = 0.3, shortest_pause = 0.5, longest_pause = 30, pause_share = 0.25;

/* A holder that takes less of a core than this is doing nothing. */
static const double idle_share = 0.02;

static void work_judge(struct watched_lock *lock, struct lock_watch *watch, int waiter, int64_t now)
{
    struct holder_work work = holder_work_measure((int)lock->pid, waiter);
    bool compared = watch->holder == lock->pid;
    bool advanced =
        (double)(work.cpu_ns - watch->cpu_ns) > (double)(now - watch->looked_at) * idle_share;
    lock->work = work.stopped                        ? WORK_STOPPED
                 : (compared ? advanced : work.runs) ? WORK_BUSY
                 : compared && !work.runs            ? WORK_IDLE
                                                     : WORK_UNKNOWN;
    watch->idle_since = lock->work != WORK_IDLE ? 0
                        : watch->idle_since     ? watch->idle_since
                                                : watch->looked_at;
    lock->idle_since = watch->idle_since;
    watch->cpu_ns = work.cpu_ns;
}

static struct watched_lock lock_find(struct member *member, const struct member *job, int64_t now)
{
    struct cache_user user = cache_user_of(member);
    struct watched_lock lock = {
        .by_existing = text_equal(member->span.doing.what, LOCK_BY_EXISTING),
        .own_mounts = user.view.root != NULL,
    };
    lock_identify(&lock, member, &user, now);
    if (lock.path && !holder_find(&lock, &user.view, job))
        lock.path = NULL;
    for (const struct member *other = job; other; other = other->next)
        lock.in_job |= other->pid == lock.pid;
    return lock;
}

static void look(struct span_log *log, struct member *member, const struct member *job, int64_t now)
{
    struct lock_watch *watch = &member->lock;
    double waited = units_seconds(now - watch->from);
    struct watched_lock lock = lock_find(member, job, now);
    lock.from = watch->from;
    double pause = fmin(fmax(waited * pause_share, shortest_pause), longest_pause);

    /* A holder that is gone has mostly just let go, and the wait is about to end. */
    bool just_let_go = watch->holder && !lock.pid;
    if (lock.pid)
        work_judge(&lock, watch, member->pid, now);
    watch->holder = (int)lock.pid;
    watch->descriptor = (int)lock.descriptor;
    snprintf(watch->path, sizeof watch->path, "%s", text_or(lock.path, ""));
    watch->looked_at = now;
    watch->next_look = now + (int64_t)((just_let_go ? shortest_pause : pause) * 1e9);
    if (!just_let_go)
        span_log_record(log, member, EVENT_LOCK, now, schema_save(&watched_lock_schema, &lock),
                        &watch->written);
}

/* A process that goes on while the holder has the lock still has met its time limit. */
static void wait_end(struct span_log *log, struct member *member, int64_t now)
{
    const struct lock_watch *watch = &member->lock;
    if (watch->holder && watch->descriptor >= 0 &&
        holder_remains(watch->holder, watch->descriptor, watch->path)) {
        struct line line;
        line_begin(&line, EVENT_LOCK_GIVEN_UP, member->pid, member->pid, now);
        span_log_write(log, &line);
    }
}

bool locks_follow(struct span_log *log, struct member *member, const struct member *job,
                  int64_t now)
{
    struct lock_watch *watch = &member->lock;
    bool waits = member->span.doing.activity == ACTIVITY_WAIT;
    if (watch->next_look && (!waits || watch->from != member->span.start)) {
        wait_end(log, member, now);
        *watch = (struct lock_watch){0};
    }
    if (!waits)
        return false;
    if (!watch->next_look) {
        watch->from = member->span.start;
        watch->next_look = watch->from + (int64_t)(first_look * 1e9);
    }
    bool changed = watch->holder && !holder_remains(watch->holder, watch->descriptor, watch->path);
    if (now < watch->next_look &&
        !(changed && units_seconds(now - watch->looked_at) >= shortest_pause))
        return false;
    look(log, member, job, now);
    return true;
}
