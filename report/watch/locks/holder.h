/* Who holds a lock, and whether that process is getting anywhere. */
#ifndef REPORT_WATCH_LOCKS_HOLDER_H
#define REPORT_WATCH_LOCKS_HOLDER_H

#include "report/machine/jit/cache_folder.h"
#include "report/watch/process/member.h"

/* Fills in the holder of the lock at `path`, which the view names so. False if the file is gone.
 * `job` is the first of all its members. */
bool holder_find(struct watched_lock *lock, const struct folder_view *view,
                 const struct member *job);

/* Whether the holder that was found has it still. */
bool holder_remains(int pid, int number, const char *path);

/* Of a holder and its descendants, but for the process that waits. */
struct holder_work {
    int64_t cpu_ns;
    bool runs, stopped;
};
struct holder_work holder_work_measure(int holder, int waiter);

#endif
