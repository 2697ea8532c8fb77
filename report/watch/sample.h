/* One look at one process. */
#ifndef REPORT_WATCH_SAMPLE_H
#define REPORT_WATCH_SAMPLE_H

#include "report/watch/process/span_log.h"

/* False if the process has ended. `untraced` says that no library in the job times its nvcc and
 * ptxas. A member must be sampled after its ancestors. `job` is the first of all members. */
bool sample_take(struct span_log *log, struct member *member, const struct member *job, int64_t now,
                 bool untraced);

/* Writes all that is open, when the member's program or the watch ends. */
void sample_end(struct span_log *log, struct member *member, int64_t end, enum span_end how);

#endif
