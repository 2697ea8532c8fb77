/* Fills in the commands of knowledge/installers.c for one environment. */
#ifndef REPORT_DIAGNOSE_FIXES_INSTALLER_COMMAND_H
#define REPORT_DIAGNOSE_FIXES_INSTALLER_COMMAND_H

#include "report/packages/package.h"

/* `python` and `index` may be NULL. The result is quoted for a shell. */
const char *installer_command(const char *form, const struct python *python,
                              const text_list *requirements, const char *index);

#endif
