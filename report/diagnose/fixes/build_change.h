/* The change that puts a chosen build in place of the installed one. */
#ifndef REPORT_DIAGNOSE_FIXES_BUILD_CHANGE_H
#define REPORT_DIAGNOSE_FIXES_BUILD_CHANGE_H

#include "report/diagnose/fixes/change.h"
#include "report/diagnose/rules/analysis/build_choice.h"

/* Puts it in place of the installed one, with the packages that are released in step with it. */
struct change build_change(const struct examination *exam, const struct build_choice *choice);

/* Adds a requirement. Since an installer takes any build of the right release to meet it, a package
 * that does is removed first. */
void build_replace(struct change *change, const struct package *installed, const char *requirement);

#endif
