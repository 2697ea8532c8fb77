#include "report/diagnose/fixes/locks.h"

#include "report/base/text.h"

step_list lock_steps(const struct watched_lock *lock)
{
    step_list steps = {0};
    if (lock->work == WORK_STOPPED) {
        *LIST_ADD(steps) = step_run(text_format("kill -CONT %lld", (long long)lock->pid));
    } else if (lock->holder == HOLDER_NOBODY && lock->path) {
        struct step *removal = LIST_ADD(steps);
        removal->kind = STEP_REMOVE_FILES;
        texts_add(&removal->words, lock->path);
        EACH (other, lock->others)
            texts_add(&removal->words, *other);
    }
    return steps;
}
