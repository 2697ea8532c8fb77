/* Turns a change of packages into steps for the tool that owns the environment. */
#ifndef REPORT_DIAGNOSE_FIXES_CHANGE_H
#define REPORT_DIAGNOSE_FIXES_CHANGE_H

#include "report/diagnose/rules/base/examination.h"
#include "report/steps/change.h"

/* Adds it as a fix. `summary` is a sentence without its closing mark: to it are added what the
 * change costs, whose pins it breaks, and whether the next sync would undo it. The result is the
 * fix, to which more steps may be added; or NULL, adding nothing, if the environment's tool
 * cannot make the change, as pip cannot install conda's packages. */
struct fix *change_advise(struct finding *finding, const struct examination *exam,
                          const char *summary, const struct change *change);

/* Just the steps, of which there are none likewise. */
step_list change_steps(const struct examination *exam, const struct change *change);

/* Whether it is `conda` that would be installed, and not `install`. */
bool change_is_by_conda(const struct examination *exam, const struct change *change);

/* One phrase for each pin that it would break: "torch 2.5.1, which asks for nvidia-cudnn-cu12==9".
 */
text_list change_broken_pins(const struct examination *exam, const struct change *change);

#endif
