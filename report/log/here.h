/* Joins a log with what `doctor` finds, for a log that this machine wrote. */
#ifndef REPORT_LOG_HERE_H
#define REPORT_LOG_HERE_H

#include "report/doctor/predicted_trace.h"

/* Gives the process that failed the loads that `doctor` predicts for it, and this machine's facts.
 * The trace is redacted if the question says so. */
bool log_ask_here(struct trace *trace, struct question question, struct failure *failure);

#endif
