/* Which waits for a lock the job never got past. */
#ifndef REPORT_DIAGNOSE_OUTCOME_WAITS_H
#define REPORT_DIAGNOSE_OUTCOME_WAITS_H

#include "report/diagnose/outcome/fate.h"
#include "report/diagnose/symptoms/waits.h"

/* One for each lock: those that were never got first, and then the longest. */
lock_wait_list lock_waits_find(const struct trace *trace);

struct cost cost_of_wait(const struct trace *trace, const struct lock_wait *wait);

#endif
