/* The steps that install packages again, each from where it came. */
#ifndef REPORT_DIAGNOSE_FIXES_PLAN_REINSTALLS_H
#define REPORT_DIAGNOSE_FIXES_PLAN_REINSTALLS_H

#include "report/diagnose/fixes/plan.h"

void plan_reinstalls(struct plan *plan);

/* For a change that is `from_source`. */
void plan_builds(struct plan *plan);

#endif
