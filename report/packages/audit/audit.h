/* Finds the faults that an environment's files show though nothing has run. Each is a conflict as
 * an exception would reveal it, so that the same rules explain both. */
#ifndef REPORT_PACKAGES_AUDIT_AUDIT_H
#define REPORT_PACKAGES_AUDIT_AUDIT_H

#include "report/packages/conflicts/conflict.h"
#include "report/packages/relations.h"

/* Source files that two packages list become claims in the index, as compiled files are. */
conflict_list environment_audit(struct package_index *index, const struct python *python,
                                const relation_list *relations);

#endif
