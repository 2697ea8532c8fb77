/* Makes sense of what the processes said. */
#ifndef REPORT_TRACE_STATEMENTS_H
#define REPORT_TRACE_STATEMENTS_H

#include "report/trace/trace.h"

/* Fills each process's `statements` from its `said`. */
void trace_read_statements(struct trace *trace);

#endif
