/* Gathers the facts of jit_facts.h. Each function skips what the facts hold already. */
#ifndef REPORT_MACHINE_JIT_SURVEY_H
#define REPORT_MACHINE_JIT_SURVEY_H

#include "report/machine/facts.h"
#include "report/packages/job.h"

/* Reads only headers, so that a library of a gigabyte takes milliseconds. */
void jit_survey_code(struct facts *facts, const char *path, int sm);

/* The look ends at the first change from `since_us` on; INT64_MAX has all of it measured. */
void jit_survey_cache(struct facts *facts, const char *path, int64_t since_us);

/* Looks for ptxas and libdevice. Needs the inventory. */
void jit_survey_tools(struct facts *facts, const struct job *job);

/* Adds a ptxas that was seen to run. */
void jit_survey_ptxas(struct facts *facts, const char *path);

#endif
