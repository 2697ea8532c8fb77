/* Packages that PYTHONPATH brings from outside the environment. They come before whatever an
 * installer puts into it. */
#ifndef REPORT_DIAGNOSE_FIXES_PLAN_PYTHON_PATH_H
#define REPORT_DIAGNOSE_FIXES_PLAN_PYTHON_PATH_H

#include "report/diagnose/fixes/plan.h"

/* `package` may be NULL. */
bool plan_is_from_python_path(const struct plan *plan, const struct package *package);

/* Takes the folders of those that the change replaces off PYTHONPATH. */
void plan_python_path(struct plan *plan);

#endif
