/* The environment variables that a process had, and where each was set. A trace holds only a few,
 * so the rest come from this command's own environment and from the job's scripts. */
#ifndef REPORT_GATHER_VARIABLES_H
#define REPORT_GATHER_VARIABLES_H

#include "report/packages/conflicts/inquiry.h"
#include "report/trace/trace.h"

/* `own_launch` is NULL unless this command started the job, and so gave it its environment.
 * `scripts` are the user's Python files. */
assignment_list variables_gather(const struct trace *trace, const struct process *process,
                                 const struct process *own_launch, const text_list *scripts);

#endif
