/* The steps that take packages away, so that the next sync does not bring them back. */
#ifndef REPORT_DIAGNOSE_FIXES_PLAN_REMOVALS_H
#define REPORT_DIAGNOSE_FIXES_PLAN_REMOVALS_H

#include "report/diagnose/fixes/plan.h"

void plan_removals(struct plan *plan);

#endif
