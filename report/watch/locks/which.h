/* Which lock a process waits for. */
#ifndef REPORT_WATCH_LOCKS_WHICH_H
#define REPORT_WATCH_LOCKS_WHICH_H

#include "report/watch/process/caches.h"

/* Its file, as the process names it, or NULL. It is never a guess from what lies in a folder. */
const char *lock_path_find(struct member *waiter, const struct cache_user *user, int64_t now);

#endif
