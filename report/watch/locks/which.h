/* Which lock a process waits for. Its stack does not say, and no value of the job's is read. */
#ifndef REPORT_WATCH_LOCKS_WHICH_H
#define REPORT_WATCH_LOCKS_WHICH_H

#include "report/watch/process/caches.h"

/* Both give the files that it may be, as the process names them: one where that is sure. */

/* Listens for up to `seconds`, as the process tries the lock again and again. */
text_list kernel_lock_find(const struct member *waiter, const struct cache_user *user,
                           double seconds);

/* `job` is the first of all its members. */
text_list lock_files_find(const struct member *waiter, const struct cache_user *user,
                          const struct member *job);

#endif
