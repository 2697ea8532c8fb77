#include "report/render/wait_notice.h"

#include "report/base/disk.h"
#include "report/base/text.h"
#include "report/base/units.h"
#include "report/diagnose/fixes/locks.h"
#include "report/diagnose/rules/wording/locks.h"
#include "report/render/shell.h"

const char *wait_notice(const struct lock_wait *wait)
{
    const struct watched_lock *lock = wait->lock;
    step_list steps = lock_steps(wait);
    EACH (step, steps)
        step->cudatrace = disk_real_path("/proc/self/exe");
    const char *cure = shell_command(&steps);
    return text_format("%swaiting %s for the lock%s%s, held by %s%s",
                       lock_is_stuck(lock) ? "stuck-lock: " : "", units_duration(wait->seconds),
                       lock->path ? " " : "", text_or(lock->path, ""), wording_holder(lock),
                       cure ? text_format(". To free it: %s", cure) : "");
}
