/* Puts a choice of build into words and steps, with all that has to move with it. */
#ifndef REPORT_DIAGNOSE_FIXES_BUILD_ADVICE_H
#define REPORT_DIAGNOSE_FIXES_BUILD_ADVICE_H

#include "report/diagnose/fixes/build_change.h"

/* "PyTorch 2.8.0 for CUDA 12.8" */
const char *build_describe(const struct examination *exam, const struct build_choice *choice);

/* Adds the fix for a choice that was made by those demands. `summary` has no closing mark. False,
 * adding nothing, if the environment's tool cannot make the change. */
bool build_advise(struct finding *finding, const struct examination *exam,
                  const struct build_choice *choice, const struct demands *demands,
                  const char *summary);

#endif
