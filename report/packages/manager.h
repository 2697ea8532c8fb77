/* Finds the tool that owns a Python environment, and the project that it belongs to. */
#ifndef REPORT_PACKAGES_MANAGER_H
#define REPORT_PACKAGES_MANAGER_H

#include "report/packages/index.h"
#include "report/packages/job.h"

/* Sets `manager` and the fields that follow it, once the packages have been read. */
void manager_find(struct python *python, const struct package_index *index, const struct job *job);

#endif
