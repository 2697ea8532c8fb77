/* The few things that only the user's Python can do. Its scripts lie beside this file, and are
 * built into the command. */
#ifndef REPORT_TRIAL_PYTHON_SCRIPTS_H
#define REPORT_TRIAL_PYTHON_SCRIPTS_H

#include "report/trial/system/child.h"

bool scripts_write(const struct workspace *workspace, struct failure *failure);

/* Runs one, with arguments that end with NULL. Gives what it printed, or NULL. */
json_t *script_ask(struct workspace *workspace, const char *python, const char *const *arguments);

/* A folder for PYTHONPATH that holds sitecustomize.py and nothing else. */
const char *scripts_relay_folder(const struct workspace *workspace);

#endif
