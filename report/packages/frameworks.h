/* What an installed framework was built for, and which files are its own. */
#ifndef REPORT_PACKAGES_FRAMEWORKS_H
#define REPORT_PACKAGES_FRAMEWORKS_H

#include "report/knowledge/frameworks.h"
#include "report/packages/package.h"

/* Fills in the CUDA and cuDNN of a framework's package: from its own files, its name and its
 * requirements, and only then from a table. */
void framework_read_build(struct package *package);

/* The oldest cuDNN that it accepts, as "9.8", or NULL if that is not known. */
const char *framework_least_cudnn(const struct package *package);

/* Whether its build file says that it uses CUDA, which it can do without naming a release. */
bool framework_says_cuda(const struct package *package);

/* The framework's package whose folders hold this file, or NULL. */
const struct package *framework_among(const python_list *pythons, const char *path);

/* "TensorFlow 2.6.2" */
const char *framework_describe(const struct package *package);

#endif
