/* Notes which lock a process waits for and who holds it, for as long as the wait lasts. */
#ifndef REPORT_WATCH_LOCKS_LOCKS_H
#define REPORT_WATCH_LOCKS_LOCKS_H

#include "report/watch/process/span_log.h"

/* After each sample. `job` is the first of all its members. True if that took a while. */
bool locks_follow(struct span_log *log, struct member *member, const struct member *job,
                  int64_t now);

#endif
