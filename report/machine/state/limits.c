#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/machine/state/survey.h"

/* The number on the line that starts with `label`, or -1. */
static int64_t labelled_number(const char *file, const char *label)
{
    const char *text = text_format("\n%s", text_or(disk_read(file), ""));
    const char *value = text_between(text, text_format("\n%s", label), "\n");
    return value ? strtoll(value, NULL, 10) : -1;
}

/* The folders of this process's memory cgroup and of those above it, the innermost first. A
 * container may see its own at the top, whatever /proc calls it. */
static text_list cgroup_folders(const char *root)
{
    const char *groups =
        text_format("\n%s", text_or(disk_read(path_join(root, "proc/self/cgroup")), ""));
    const char *old = text_between(groups, ":memory:", "\n");
    const char *own = old ? old : text_between(groups, "\n0::", "\n");
    const char *top = path_join(root, old ? "sys/fs/cgroup/memory" : "sys/fs/cgroup");
    text_list folders = {0};
    for (const char *group = text_starts(own, "/") ? path_tidy(own) : "/"; !text_equal(group, "/");
         group = path_folder(group))
        texts_add(&folders, text_format("%s%s", top, group));
    texts_add(&folders, top);
    return folders;
}

static int64_t cgroup_limit(const char *root, int64_t memory)
{
    int64_t least = memory;
    text_list folders = cgroup_folders(root);
    EACH (folder, folders) {
        const char *text = text_or(disk_read(path_join(*folder, "memory.max")),
                                   disk_read(path_join(*folder, "memory.limit_in_bytes")));
        int64_t limit = strtoll(text_or(text, ""), NULL, 10);
        least = limit > 0 && limit < least ? limit : least;
    }
    return least < memory ? least : 0;
}

int64_t oom_kills_count(const char *root)
{
    text_list folders = cgroup_folders(root);
    EACH (folder, folders) {
        int64_t kills = labelled_number(path_join(*folder, "memory.events"), "oom_kill ");
        if (kills < 0)
            kills = labelled_number(path_join(*folder, "memory.oom_control"), "oom_kill ");
        if (kills >= 0)
            return kills;
    }
    return labelled_number(path_join(root, "proc/vmstat"), "oom_kill ");
}

static int64_t own_limit(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur <= INT64_MAX ? (int64_t)limit.rlim_cur
                                                                           : 0;
}

struct limits limits_survey(const char *root)
{
    int64_t kilobytes = labelled_number(path_join(root, "proc/meminfo"), "MemTotal:");
    int64_t memory = kilobytes > 0 ? kilobytes * 1024 : 0;
    cpu_set_t cores;
    return (struct limits){
        .memory = memory,
        .cgroup_memory = cgroup_limit(root, memory),
        .address_space = own_limit(RLIMIT_AS),
        .locked_memory = own_limit(RLIMIT_MEMLOCK),
        .open_files = own_limit(RLIMIT_NOFILE),
        .cores = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 0,
    };
}
