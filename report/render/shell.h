/* The only code that writes a command for a shell. */
#ifndef REPORT_RENDER_SHELL_H
#define REPORT_RENDER_SHELL_H

#include "report/steps/fix.h"

/* Its words, each of them quoted. */
text_list shell_words(const struct step *step);

/* One line that takes the steps in turn and stops at the first that fails. NULL for no steps. */
const char *shell_command(const step_list *steps);

/* The summary of a fix, with the options that it ends in. */
const char *shell_summary(const struct fix *fix);

#endif
