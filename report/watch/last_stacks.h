/* Where a process is at the end of `attach`. */
#ifndef REPORT_WATCH_LAST_STACKS_H
#define REPORT_WATCH_LAST_STACKS_H

#include "report/watch/process/span_log.h"

/* Writes its `stack` line: its state, and the files and functions of each Python thread. */
void last_stacks_write(struct span_log *log, struct member *member, int64_t now);

#endif
