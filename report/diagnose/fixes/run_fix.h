/* `cudatrace run --fix` as advice. Whatever names it asks run_fix_would_work() first. */
#ifndef REPORT_DIAGNOSE_FIXES_RUN_FIX_H
#define REPORT_DIAGNOSE_FIXES_RUN_FIX_H

#include "report/diagnose/rules/base/examination.h"

/* Whether --fix would supply what the problem lacks: that copy, or with NULL one that the user is
 * yet to install. */
bool run_fix_would_work(const struct examination *exam, const struct problem *problem,
                        const struct copy *copy);

/* The job under --fix, which also looks in `search` unless that is NULL. */
struct step run_fix_step(const struct examination *exam, const char *search);

/* Advises that where it would work, with a --search if `run` might not come upon the copy itself.
 */
void run_fix_advise(struct finding *finding, const struct examination *exam,
                    const struct problem *problem, const struct copy *copy);

#endif
