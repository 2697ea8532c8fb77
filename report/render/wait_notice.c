#include "report/render/wait_notice.h"

#include "report/base/disk.h"
#include "report/base/text.h"
#include "report/base/units.h"
#include "report/diagnose/fixes/locks.h"
#include "report/diagnose/rules/ranks/hang.h"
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

const char *hang_notice(const struct standstill *standstill)
{
    enum { MOST_GROUPS = 2 };
    struct hang hang = hang_describe(standstill);
    struct buffer words = {0};
    buffer_format(
        &words, "%s%s.",
        standstill->progress || hang.kind == HANG_UNSEEN ? "" : "rank-hang: ", hang.headline);
    for (size_t i = 0; i < hang.groups.count && i < MOST_GROUPS; i++) {
        const struct hang_group *group = &hang.groups.items[i];
        if (hang.kind != HANG_ABSENT || !group->first->waits)
            buffer_format(&words, "%s%s: %s", i ? "; " : " Now, ", group->who, group->doing);
    }
    if (hang.link_tests.count && hang.kind != HANG_MISMATCH)
        buffer_format(&words, ". To test the link, start again after: %s",
                      shell_command(&hang.link_tests.items[0].steps));
    return buffer_text(&words);
}
