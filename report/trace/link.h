/* Joins up what different lines and files say about one thing. */
#ifndef REPORT_TRACE_LINK_H
#define REPORT_TRACE_LINK_H

#include "report/trace/trace.h"

/* Orders the processes, finds their parents, merges each launch with the process that it started,
 * marks the loads that were redirected, and reads what each process said. */
void trace_link(struct trace *trace);

/* Gives a job that died on a start-up dependency a failed load for it. Needs the facts. */
void trace_link_start_failures(struct trace *trace);

#endif
