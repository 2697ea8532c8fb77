#include "report/watch/process/native_threads.h"

#include <stdlib.h>

#include "report/base/clock.h"
#include "report/base/disk.h"
#include "report/base/text.h"
#include "report/watch/process/budget.h"
#include "report/watch/process/procfs.h"

static bool reader_take(struct member *member, struct thread_wait *wait, int tid)
{
    struct thread_wait other = thread_wait_read(member->pid, tid);
    if (!other.faults && !other.file)
        return false;
    *wait = other;
    member->readers.tid = tid;
    return true;
}

/* Asking hundreds of threads is worth it only in a process that has read something since. */
static bool has_read(struct member *member)
{
    struct buffer counts = procfs_read(member->pid, "io");
    const char *bytes = text_or(text_between(counts.bytes, "rchar:", "\n"), "0");
    struct procfs_status status = {0};
    procfs_status(member->pid, &status);
    int64_t progress = (strtoll(bytes, NULL, 10) >> 20) + status.major_faults;
    bool advanced = progress != member->readers.progress;
    member->readers.progress = progress;
    return advanced;
}

void native_reader_find(struct member *member, struct thread_wait *wait, int64_t now)
{
    struct reader_watch *watch = &member->readers;
    if ((watch->tid && reader_take(member, wait, watch->tid)) || now < watch->next_search)
        return;
    int64_t before = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    text_list threads =
        has_read(member) ? disk_list(text_format("/proc/%d/task", member->pid)) : (text_list){0};
    EACH (thread, threads)
        if (reader_take(member, wait, (int)strtol(*thread, NULL, 10)))
            break;
    watch->next_search = budget_spend(watch->next_search, now, before);
}
