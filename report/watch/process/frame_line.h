/* The line of source that a frame of another process's Python is at. */
#ifndef REPORT_WATCH_PROCESS_FRAME_LINE_H
#define REPORT_WATCH_PROCESS_FRAME_LINE_H

#include "report/watch/process/interpreter.h"

/* 0 if it is not known. It takes several reads, so it is not for every sample. */
int64_t frame_line(struct remote *remote, const struct interpreter *interpreter, uint64_t frame);

#endif
