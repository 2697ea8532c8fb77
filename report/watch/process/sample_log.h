/* Writes the `function` and `samples` lines: the owner, state and call path of every sample. */
#ifndef REPORT_WATCH_PROCESS_SAMPLE_LOG_H
#define REPORT_WATCH_PROCESS_SAMPLE_LOG_H

#include "report/watch/process/span_log.h"

/* From `since` on the member was `doing` this, in that stack, which may be NULL. */
void sample_log_change(struct span_log *log, struct member *member, const struct doing *doing,
                       const python_stack *stack, int64_t since);

/* It has gone on as it was until `now`. */
void sample_log_extend(struct span_log *log, struct member *member, int64_t now);

/* Writes what is left, when its program or the watch ends. */
void sample_log_close(struct span_log *log, struct member *member, int64_t end);

#endif
