#include "report/diagnose/fixes/plan_ranges.h"

#include <string.h>

#include "report/base/pep440.h"
#include "report/base/version.h"
#include "report/packages/metadata.h"

static const char *with_clause(const char *requirement, const char *clause)
{
    const char *specifiers = metadata_requirement(requirement).specifiers;
    text_list clauses = texts_split(specifiers, ", ");
    return texts_have(&clauses, clause)
               ? requirement
               : text_format("%s%s%s", requirement, *specifiers ? "," : "", clause);
}

/* The release that accepts a package which is held may be an older one. */
static bool refuses_held(const struct plan *plan, const struct package *package)
{
    EACH (name, plan->change->hold) {
        const struct dependency *need = package_requirement(package, *name);
        const struct package *held = plan_installed(plan, *name);
        if (need && held && !package_meets(held, need->specifiers))
            return true;
    }
    return false;
}

/* Asked for the newest that is allowed, an installer may keep what is there and call that done. */
static const char *without_installed(const struct plan *plan, const char *requirement)
{
    const struct package *package = plan_installed(plan, requirement);
    if (!plan->change->upgrade || !package || texts_have(&plan->change->remove, package->name) ||
        !pep440_parse(package->version, &(struct pep440){0}) ||
        !package_meets(package, metadata_requirement(requirement).specifiers))
        return requirement;
    const char *clause = text_format("%s%s", refuses_held(plan, package) ? "!=" : ">",
                                     pep440_public(package->version));
    return version_ranges_meet(metadata_requirement(requirement).specifiers, clause)
               ? with_clause(requirement, clause)
               : requirement;
}

/* An installer takes the newest release that it may, so a lower bound changes nothing. */
static bool clause_matters(const char *range, const char *clause)
{
    static const char *const opposites[][2] = {
        {"<=", ">"}, {"<", ">="}, {"!=", "=="}, {"==", "!="}, {"~=", ">"}};
    for (size_t i = 0; i < COUNT(opposites); i++)
        if (text_starts(clause, opposites[i][0]))
            return version_ranges_meet(
                range, text_format("%s%s", opposites[i][1], clause + strlen(opposites[i][0])));
    return false;
}

/* pip and uv pip look at no installed package that they are not told of. A project's tool does. */
const char *plan_requirement(const struct plan *plan, const char *requirement)
{
    const struct package *package = plan_installed(plan, requirement);
    requirement = without_installed(plan, requirement);
    if (!package || plan->installer->sync)
        return requirement;
    EACH (requirer, package->required_by) {
        if (!plan_keeps(plan, requirer) ||
            !version_ranges_meet(metadata_requirement(requirement).specifiers,
                                 text_or(requirer->specifiers, "")))
            continue;
        text_list clauses = texts_split(requirer->specifiers, ",");
        EACH (clause, clauses) {
            const char *range = metadata_requirement(requirement).specifiers;
            bool exact = text_starts(range, "==") && !text_has(range, "*");
            if (!exact && clause_matters(range, text_trim(*clause)))
                requirement = with_clause(requirement, text_trim(*clause));
        }
    }
    return requirement;
}

dependency_list plan_refusers(const struct plan *plan, const char *requirement)
{
    const struct package *package = plan_installed(plan, requirement);
    const char *range = metadata_requirement(plan_requirement(plan, requirement)).specifiers;
    dependency_list refusers = {0};
    if (package)
        EACH (requirer, package->required_by)
            if (plan_keeps(plan, requirer) && requirer->specifiers &&
                !version_ranges_meet(range, requirer->specifiers))
                *LIST_ADD(refusers) = *requirer;
    return refusers;
}
