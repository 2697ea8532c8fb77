/* Weighs the findings about one stack, and says in a sentence whether it will use the GPU. */
#ifndef REPORT_DOCTOR_VERDICT_H
#define REPORT_DOCTOR_VERDICT_H

#include "report/doctor/stack_layers.h"

/* `check` is that of the package whose process this is, or NULL for a framework's. A framework that
 * lacks only the libraries which its program is to preload has its check cleared. */
struct stack stack_judge(const struct examination *exam, const struct package_check *check,
                         const finding_list *findings, package_check_list *checks);

/* Whether it has neither a package nor any of CUDA's libraries. */
bool stack_is_empty(const struct stack *stack, const struct examination *exam);

#endif
