/* The program and the arguments that carry out a step. Nothing here is quoted. */
#ifndef REPORT_STEPS_ARGUMENTS_H
#define REPORT_STEPS_ARGUMENTS_H

#include "report/steps/step.h"

/* None for a step that sets a variable, or that the environment's tool cannot take. */
text_list step_arguments(const struct step *step);

#endif
