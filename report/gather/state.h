#ifndef REPORT_GATHER_STATE_H
#define REPORT_GATHER_STATE_H

#include "report/trace/trace.h"

/* Fills `facts->state` if the job has failed, with what its last words and failed calls ask about.
 * It runs after the searches have been retraced. */
void state_gather(struct facts *facts, const struct trace *trace, const char *host);

#endif
