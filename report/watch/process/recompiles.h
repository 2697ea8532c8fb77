/* Counts how often a compiler is seen to compile the same function. */
#ifndef REPORT_WATCH_PROCESS_RECOMPILES_H
#define REPORT_WATCH_PROCESS_RECOMPILES_H

#include "report/watch/process/span_log.h"

/* After each sample. */
void recompiles_follow(struct span_log *log, struct member *member, int64_t now);

#endif
