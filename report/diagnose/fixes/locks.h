/* How to free a lock that is stuck. */
#ifndef REPORT_DIAGNOSE_FIXES_LOCKS_H
#define REPORT_DIAGNOSE_FIXES_LOCKS_H

#include "report/steps/step.h"
#include "report/trace/watch.h"

/* None where that is not safe. */
step_list lock_steps(const struct watched_lock *lock);

#endif
