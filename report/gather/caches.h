/* Adds the facts about the caches of the compilers that a job ran or imported. */
#ifndef REPORT_GATHER_CACHES_H
#define REPORT_GATHER_CACHES_H

#include "report/trace/trace.h"

/* For the processes on `host`. */
void caches_gather(struct facts *facts, const struct trace *trace, const char *host);

#endif
