/* Adds the facts about a process's GPU code, the driver's cache and the tools that compile. */
#ifndef REPORT_GATHER_GPU_CODE_H
#define REPORT_GATHER_GPU_CODE_H

#include "report/trace/trace.h"

void gpu_code_gather(const struct process *process, const struct job *job, struct facts *facts);

#endif
