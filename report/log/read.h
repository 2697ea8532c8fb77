/* Makes a trace of a job's logs. */
#ifndef REPORT_LOG_READ_H
#define REPORT_LOG_READ_H

#include "report/base/failure.h"
#include "report/trace/trace.h"

/* Only so many lines of each file are searched for a description of the machine. */
enum { MOST_LINES_TOLD = 20000 };

/* "-" is standard input. The trace has a process for each speaker that said anything of a failure,
 * and one for each file's other lines. */
bool log_read(struct trace *trace, const text_list *paths, struct failure *failure);

#endif
