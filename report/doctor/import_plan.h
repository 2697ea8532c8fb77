/* What `doctor --import` imports, and which packages each framework rests on. */
#ifndef REPORT_DOCTOR_IMPORT_PLAN_H
#define REPORT_DOCTOR_IMPORT_PLAN_H

#include "report/doctor/preloads.h"
#include "report/machine/package_check.h"

/* Fills in `modules`, `builds_on` and `rests_on`. A package of the GPU stack that has no compiled
 * file gets a check of its own here, so that its import has a place to be told. */
void import_plan_add(package_check_list *checks, const struct python_packages *packages);

#endif
