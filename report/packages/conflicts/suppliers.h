/* Where a module that is absent could come from. */
#ifndef REPORT_PACKAGES_CONFLICTS_SUPPLIERS_H
#define REPORT_PACKAGES_CONFLICTS_SUPPLIERS_H

#include "report/packages/conflicts/inquiry.h"

/* Sets the conflict's `requirements` and `extra` from what its user declares and lacks. With
 * `by_name`, only a requirement that is named as the module is will do. False if there is none. */
bool suppliers_find_declared(const struct inquiry *inquiry, struct conflict *conflict,
                             bool by_name);

/* An interpreter near the job that has the module, or NULL. */
const char *suppliers_find_interpreter(const struct inquiry *inquiry, const char *module);

/* The working folder, or one just above the script, if it holds the module; else NULL. */
const char *suppliers_find_folder(const struct inquiry *inquiry, const char *module);

#endif
