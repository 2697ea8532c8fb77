/* Fixes for libraries that wheels expect the system to have, such as FFmpeg and OpenGL. */
#ifndef REPORT_DIAGNOSE_FIXES_SYSTEM_PACKAGES_H
#define REPORT_DIAGNOSE_FIXES_SYSTEM_PACKAGES_H

#include "report/diagnose/rules/base/examination.h"
#include "report/knowledge/system_libraries.h"

step_list system_packages_steps(enum distribution distribution, const char *packages);

/* One command for all of these problems, each of which must be about a system library. `release` is
 * the one that is needed, where the distribution's own is known not to serve; else NULL. */
void system_packages_advise(struct finding *finding, const struct examination *exam,
                            const problem_selection *problems, const char *release);

#endif
