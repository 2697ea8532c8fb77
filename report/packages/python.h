/* Finds a job's Python environments and reads their GPU packages, without starting Python. */
#ifndef REPORT_PACKAGES_PYTHON_H
#define REPORT_PACKAGES_PYTHON_H

#include "report/packages/index.h"
#include "report/packages/job.h"
#include "report/packages/site.h"

/* Their sites are read into the index, and their frameworks and GPU packages into the list. */
void python_survey(python_list *pythons, struct package_index *index, const struct job *job);

/* Whether a package is a framework or holds GPU libraries. */
bool python_package_matters(const char *name);

#endif
