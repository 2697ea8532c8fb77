/* Which releases a change may take, and whose pins that breaks. */
#ifndef REPORT_DIAGNOSE_FIXES_PLAN_RANGES_H
#define REPORT_DIAGNOSE_FIXES_PLAN_RANGES_H

#include "report/diagnose/fixes/plan.h"

/* The requirement, without the installed release if that is to be replaced, and without the
 * releases that other packages refuse, as far as any release is then left. */
const char *plan_requirement(const struct plan *plan, const char *requirement);

/* The packages that stay, and that refuse every release which the requirement allows. */
dependency_list plan_refusers(const struct plan *plan, const char *requirement);

#endif
