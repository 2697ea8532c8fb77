/* The packages behind a job's files and behind its findings. */
#ifndef REPORT_DIAGNOSE_RULES_BASE_OWNERS_H
#define REPORT_DIAGNOSE_RULES_BASE_OWNERS_H

#include "report/diagnose/rules/base/examination.h"
#include "report/diagnose/symptoms/extensions.h"

/* The package that a problem arose in: its framework, else whose file asked. May be NULL. */
const struct package *exam_asker(const struct examination *exam, const struct problem *problem);

/* Adds the owners of the files that the process loaded or failed to. */
void owners_of_loads(package_selection *packages, const struct process *process);

/* Its first load, or that of an image it was forked from, of one of the package's files. The load
 * may have failed. NULL if there is none. */
const struct load *process_load_from(const struct process *process, const struct package *package);

/* The load of a file whose name starts so, by the process or before it was forked; or NULL. */
const struct load *process_find_load(const struct process *process, const char *start);

/* For a finding that names no packages: the owners of its culprits, or where those are absent or
 * nobody's, the packages that wanted them. */
package_selection owners_of_finding(const struct examination *exam, const struct finding *finding);

#endif
