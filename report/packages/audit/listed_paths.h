/* Tells which of the files that a package lists matter to a program. Paths start at the site. */
#ifndef REPORT_PACKAGES_AUDIT_LISTED_PATHS_H
#define REPORT_PACKAGES_AUDIT_LISTED_PATHS_H

#include "report/packages/installed.h"

/* False for scripts, tests, examples and the like. */
bool listed_path_is_imported(const char *path);

/* Wheels let stray modules such as `utils` or `build_backend` slip in, which nothing imports. */
bool listed_path_is_own(const struct installed *installed, const char *path);

/* The packages of a namespace each bring an __init__.py that says next to nothing. */
bool listed_file_may_declare_namespace(const struct listed_file *file);

#endif
