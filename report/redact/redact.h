/* Makes a trace fit to share. Its lines are rewritten once and read again, so no report made from
 * the result, in any format, can know more than they say. */
#ifndef REPORT_REDACT_REDACT_H
#define REPORT_REDACT_REDACT_H

#include "report/base/failure.h"
#include "report/trace/trace.h"

/* Replaces a trace whose facts are gathered by one that does not tell whose job it was: see
 * docs/sharing.md. Its files are left as they are, but its statements and its log are rewritten. */
bool trace_redact(struct trace *trace, struct failure *failure);

#endif
