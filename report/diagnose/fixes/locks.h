/* How to free a lock that is stuck. */
#ifndef REPORT_DIAGNOSE_FIXES_LOCKS_H
#define REPORT_DIAGNOSE_FIXES_LOCKS_H

#include "report/diagnose/symptoms/waits.h"
#include "report/steps/step.h"

/* None where that is not safe. */
step_list lock_steps(const struct lock_wait *wait);

#endif
