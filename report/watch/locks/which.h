/* Which lock a process waits for. */
#ifndef REPORT_WATCH_LOCKS_WHICH_H
#define REPORT_WATCH_LOCKS_WHICH_H

#include "report/watch/process/caches.h"

/* Sets `in_background`, and `path` if that is known. It is never a guess from a folder's files. */
void lock_identify(struct watched_lock *lock, struct member *waiter, const struct cache_user *user,
                   int64_t now);

#endif
