/* Notes where each compiler that a process runs or imports has its cache, by the process's
 * variables as they are then. */
#ifndef REPORT_WATCH_PROCESS_CACHES_H
#define REPORT_WATCH_PROCESS_CACHES_H

#include "report/machine/jit/cache_use.h"
#include "report/watch/process/span_log.h"

/* After each sample. */
void caches_follow(struct span_log *log, struct member *member, int64_t now);

/* The process as it is now. It has no variables if it is gone. */
struct cache_user cache_user_of(const struct member *member);

#endif
