/* Looks into the last exceptions of a job's Python processes, and into their environment. */
#ifndef REPORT_GATHER_CONFLICTS_H
#define REPORT_GATHER_CONFLICTS_H

#include "report/gather/lazy_imports.h"

/* Fills facts->conflicts for the processes of that host. `own_launch` is the job if this very
 * command has just run it, and only then is the record of good runs read or written. */
void conflicts_gather(struct facts *facts, const struct trace *trace, const char *host,
                      const struct process *own_launch, const struct swallowed *swallowed);

#endif
