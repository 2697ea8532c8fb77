#include "report/diagnose/rules/wording/locks.h"

#include "report/base/quote.h"
#include "report/base/text.h"
#include "report/base/units.h"

const char *wording_lock(const struct watched_lock *lock)
{
    if (lock->holder == HOLDER_NOBODY)
        return "a lock that a killed build left behind";
    if (lock->holder == HOLDER_PROCESS)
        return text_format("a lock that process %lld holds", (long long)lock->pid);
    return lock->holder == HOLDER_HIDDEN ? "a lock that another process holds" : "a lock";
}

const char *wording_holder(const struct watched_lock *lock)
{
    static const char *const progress[] = {
        [WORK_UNKNOWN] = "",
        [WORK_BUSY] = ", which is working",
        [WORK_IDLE] = ", which is idle",
        [WORK_STOPPED] = ", which is stopped",
    };
    switch (lock->holder) {
    case HOLDER_NOBODY:
        return "nobody: no process on this machine has it open";
    case HOLDER_PROCESS:
        return text_format("process %lld (%s)%s%s", (long long)lock->pid,
                           text_or(lock->program, "?"), lock->in_job ? " of this job" : "",
                           progress[lock->work]);
    case HOLDER_HIDDEN:
        return "a process that cannot be seen from here: another user's, or in another container";
    case HOLDER_UNKNOWN:
        break;
    }
    return lock->shared_disk ? "unknown: the disk may be shared, so it may be on another host"
                             : "unknown";
}

const char *wording_lock_cure(const struct watched_lock *lock)
{
    if (lock->work == WORK_STOPPED)
        return text_format("kill -CONT %lld", (long long)lock->pid);
    if (lock->holder != HOLDER_NOBODY || !lock->path)
        return NULL;
    text_list files = {0};
    texts_add(&files, lock->path);
    EACH (other, lock->others)
        texts_add(&files, *other);
    return text_format("rm -f %s", quote_command(&files));
}

const char *wording_wait_progress(const struct lock_wait *wait)
{
    const struct watched_lock *lock = wait->lock;
    const char *cure = wording_lock_cure(lock);
    return text_format("%swaiting %s for the lock%s%s, held by %s%s",
                       lock_is_stuck(lock) ? "stuck-lock: " : "", units_duration(wait->seconds),
                       lock->path ? " " : "", text_or(lock->path, ""), wording_holder(lock),
                       cure ? text_format(". To free it: %s", cure) : "");
}
