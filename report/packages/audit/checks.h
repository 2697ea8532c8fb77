/* The parts of an audit. Each has a file here. */
#ifndef REPORT_PACKAGES_AUDIT_CHECKS_H
#define REPORT_PACKAGES_AUDIT_CHECKS_H

#include "report/packages/audit/gpu_stack.h"
#include "report/packages/conflicts/inquiry.h"

/* Of one check. Nobody reads more, and `doctor` shows the next ones once these are mended. */
enum { MOST_FAULTS = 50 };

struct audit {
    struct package_index *index;
    const struct python *python;
    const char *release; /* of that Python: "3.11", or NULL if it is not known */
    const relation_list *relations;
    installed_list packages; /* those that it can import */
    const struct stack_role *roles;
};

conflict_list audit_binaries(const struct audit *audit);
conflict_list audit_lost_files(const struct audit *audit);
conflict_list audit_requirements(const struct audit *audit);

/* Its result is claims in the index. */
void audit_shared_sources(const struct audit *audit);

#endif
