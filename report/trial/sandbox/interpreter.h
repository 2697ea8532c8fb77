/* Which Python a command uses, judged before it has run. */
#ifndef REPORT_TRIAL_SANDBOX_INTERPRETER_H
#define REPORT_TRIAL_SANDBOX_INTERPRETER_H

#include "report/base/list.h"

/* For a shell script or a launcher it is a guess, which the first run corrects. With no command it
 * is the environment that is active, or else the project's. NULL if there is no Python. */
const char *interpreter_guess(const text_list *command);

/* With the links among its folders resolved, but not the link that makes it a virtual one. */
const char *interpreter_tidy(const char *path);

const char *interpreter_prefix(const char *path); /* NULL for NULL */
bool interpreter_is_named(const char *path);      /* "python", "python3.11" */

#endif
