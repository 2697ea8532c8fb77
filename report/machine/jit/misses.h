/* Why a cache that held earlier work did not spare a job. */
#ifndef REPORT_MACHINE_JIT_MISSES_H
#define REPORT_MACHINE_JIT_MISSES_H

#include "report/machine/jit_facts.h"

/* Compares the entries from `since_us` on with the older ones. Adds nothing unless it has both. */
void misses_survey(struct jit_facts *facts, const struct cache_use *use, int64_t since_us);

#endif
