/* `cudatrace run --fix` as advice. Whatever names it asks run_fix_would_work() first. */
#ifndef REPORT_DIAGNOSE_FIXES_RUN_FIX_H
#define REPORT_DIAGNOSE_FIXES_RUN_FIX_H

#include "report/diagnose/rules/base/examination.h"

/* Whether --fix would supply what the problem lacks: that copy, or with NULL one that the user is
 * yet to install. */
bool run_fix_would_work(const struct examination *exam, const struct problem *problem,
                        const struct copy *copy);

/* The job under --fix, with a --search where `run` might not come upon the copy by itself. */
const char *run_fix_command(const struct examination *exam, const struct copy *copy);

#endif
