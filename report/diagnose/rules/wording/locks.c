#include "report/diagnose/rules/wording/locks.h"

#include "report/base/text.h"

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
