/* Times Python's own compiler, which runs for each module that has no bytecode. */
#ifndef REPORT_WATCH_PROCESS_BYTECODE_H
#define REPORT_WATCH_PROCESS_BYTECODE_H

#include "report/watch/process/span_log.h"

/* After each sample. */
void bytecode_follow(struct span_log *log, struct member *member, int64_t now);

#endif
