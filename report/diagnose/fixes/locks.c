#include "report/diagnose/fixes/locks.h"

#include "report/base/text.h"

step_list lock_steps(const struct lock_wait *wait)
{
    const struct watched_lock *lock = wait->lock;
    step_list steps = {0};
    if (lock->work == WORK_STOPPED) {
        *LIST_ADD(steps) = step_run(text_format("kill -CONT %lld", (long long)lock->pid));
    } else if (lock->holder == HOLDER_NOBODY && lock->path) {
        struct step *removal = LIST_ADD(steps);
        *removal =
            (struct step){STEP_UNLOCK, .mounts_of = lock->own_mounts ? wait->watched->pid : 0};
        texts_add(&removal->words, lock->path);
        removal->words = texts_joined(removal->words, lock->others);
    }
    return steps;
}
