/* Notices that a rank has stopped getting anywhere, and then notes where every rank stands. A job
 * without ranks adds nothing to the trace. */
#ifndef REPORT_WATCH_RANKS_STANDS_H
#define REPORT_WATCH_RANKS_STANDS_H

#include "report/watch/process/span_log.h"

/* After each round of samples. `job` is the first of all its members. */
void stands_follow(struct span_log *log, struct member *job, int64_t now);

/* The member has ended. */
void stands_leave(struct span_log *log, struct member *member, int64_t now);

/* At the end of the watch. That of `attach` notes where the ranks are, however short it was. */
void stands_close(struct span_log *log, struct member *job, int64_t now, bool attached);

#endif
