/* The one rule by which `run` and `doctor` tell that a package can do without a library. */
#ifndef REPORT_PACKAGES_OPTIONAL_H
#define REPORT_PACKAGES_OPTIONAL_H

#include "report/packages/package.h"

/* Whether the compiled file exists only for those who have the library that it lacks: it lies among
 * plugins, it is named after that library, or a framework or GPU package is, for which its package
 * has an extra that is not installed. `owner` may be NULL; of its fields, the name, the site and
 * `requires` count. */
bool library_is_optional(const struct package *owner, const char *file, const char *lacked,
                         bool has_amd_gpu);

#endif
