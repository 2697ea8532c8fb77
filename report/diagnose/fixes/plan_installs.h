/* The steps that install other releases or new packages, and hold the rest. */
#ifndef REPORT_DIAGNOSE_FIXES_PLAN_INSTALLS_H
#define REPORT_DIAGNOSE_FIXES_PLAN_INSTALLS_H

#include "report/diagnose/fixes/plan.h"

void plan_installs(struct plan *plan);
bool plan_installs_by_conda(const struct plan *plan);

#endif
