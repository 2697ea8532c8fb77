#include "report/render/wait_notice.h"

#include "report/base/disk.h"
#include "report/base/text.h"
#include "report/base/units.h"
#include "report/diagnose/fixes/locks.h"
#include "report/diagnose/rules/ranks/hang.h"
#include "report/diagnose/rules/wording/locks.h"
#include "report/jit/background.h"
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

const struct watched_source *silent_host_find(const struct trace *trace)
{
    EACH (watch, trace->watches) {
        struct map by_pid = watched_by_pid(*watch);
        EACH (each, (*watch)->processes) {
            const struct watched_span *span = watched_current_span(*each);
            const struct watched_source *last =
                (*each)->sources.count ? &(*each)->sources.items[(*each)->sources.count - 1] : NULL;
            if (span && last && span->activity == ACTIVITY_NETWORK &&
                text_equal(span->what, last->what) && last->silent_ns >= span->ns / 4 &&
                !last->bytes && (last->connects || !last->may_idle) &&
                !watched_is_in_background(&by_pid, *each, span->start, span->ns))
                return last;
        }
    }
    return NULL;
}

const char *silent_host_notice(const struct watched_source *host)
{
    return text_format(
        "waiting for %s, which has been silent for %s%s", host->what,
        units_duration(units_seconds(host->silent_ns)),
        host->hub_copy == COPY_OF_FILE
            ? ". What it is asked for is cached, and HF_HUB_OFFLINE=1 would use that."
            : "");
}
