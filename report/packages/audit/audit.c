#include "report/packages/audit/audit.h"

#include "report/base/disk.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/packages/audit/checks.h"
#include "report/packages/conflicts/standing.h"

/* A conflict between two packages is told once, so the checks that prove more come first. */
static conflict_list (*const checks[])(const struct audit *audit) = {
    audit_lost_files,
    audit_binaries,
    audit_requirements,
};

conflict_list environment_audit(struct package_index *index, const struct python *python,
                                const relation_list *relations)
{
    const char *minor = text_between(disk_real_path(python->executable), "/bin/python3.", "/");
    const struct audit audit = {
        index,
        python,
        minor ? text_format("3.%d", version_part(minor, 0)) : NULL,
        relations,
        standing_packages(index, python),
        stack_roles_find(index, relations),
    };
    audit_shared_sources(&audit);
    conflict_list all = {0};
    for (size_t i = 0; i < COUNT(checks); i++) {
        conflict_list found = checks[i](&audit);
        for (size_t j = 0; j < found.count && j < MOST_FAULTS; j++)
            *LIST_ADD(all) = found.items[j];
    }
    return all;
}
