/* A package lacks a library because another package, which it requires, is not installed. */
#include <string.h>

#include "report/base/path.h"
#include "report/diagnose/rules/analysis/replacement.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/packages.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/frameworks.h"
#include "report/knowledge/system_libraries.h"
#include "tracer/gpu/catalog.h"

enum { SHORTEST_TELLING_NAME = 3 };

/* What an absent package holds is not on record, but libarrow.so is likely to be pyarrow's. */
static bool is_named_for(const struct dependency *need, const char *library)
{
    const struct framework *framework = framework_of_package(need->name);
    if (framework && framework_has_library(framework, path_base(library)))
        return true;
    const char *stem = try_stem(library);
    stem = text_replace(stem + (text_starts(stem, "lib") ? strlen("lib") : 0), "_", "-");
    return strlen(stem) >= SHORTEST_TELLING_NAME && strcasestr(need->name, stem);
}

/* The tables know better where NVIDIA's libraries and the system's come from. */
static const struct dependency *absent_holder(const struct examination *exam,
                                              const struct problem *problem)
{
    const struct package *asker = facts_owner(exam->facts, problem->requester);
    if (!asker || problem->kind != PROBLEM_MISSING || !exam_is_open(exam, problem) ||
        catalog_find(problem->name) || system_library_find(problem->name))
        return NULL;
    EACH (need, asker->requires)
        if (!need->extra && !need->version && is_named_for(need, problem->name))
            return need;
    return NULL;
}

/* A package that meets an absent requirement may give up loading its other libraries first, and
 * whatever needs its file then misses that too. */
static bool follows_from(const struct examination *exam, const struct problem *problem,
                         const struct problem *cause)
{
    if (problem->kind != PROBLEM_MISSING || !exam_is_open(exam, problem))
        return false;
    const struct copy *copy = replacement_best(exam, problem);
    if (problem->load == cause->load)
        return absent_holder(exam, problem) || (copy && facts_owner(exam->facts, copy->path));
    return text_equal(path_base(problem->name), path_base(cause->load->requested));
}

static void absence_explain(const struct examination *exam, finding_list *findings,
                            const struct problem *cause, const struct package *asker)
{
    problem_selection problems = {0};
    *LIST_ADD(problems) = cause;
    EACH (problem, exam->problems)
        if (problem != cause && follows_from(exam, problem, cause))
            *LIST_ADD(problems) = problem;
    struct finding *finding =
        findings_explain(findings, exam, &problems, "%s requires %s, which is not installed",
                         wording_package(asker), absent_holder(exam, cause)->name);
    finding->basis = BASIS_INFERRED;
    packages_add_once(&finding->packages, asker);
    finding_say_wanted(finding, exam, cause);

    struct change change = {.near = asker->site};
    text_list *list = text_equal(asker->installer, "conda") ? &change.conda : &change.install;
    EACH (need, asker->requires)
        if (!need->extra && !need->version)
            texts_add(list, text_format("%s%s", need->name, text_or(need->specifiers, "")));
    finding_wants(finding,
                  (struct remedy){REMEDY_CHANGE, .summary = "Install what it requires and lacks",
                                  .change = change});
    finding_advise_otherwise(finding, text_format("Install %s.", texts_join_prose(list)));
}

void check_absent_requirements(const struct examination *exam, finding_list *findings)
{
    package_selection askers = {0};
    EACH (problem, exam->problems) {
        if (!absent_holder(exam, problem))
            continue;
        const struct package *asker = facts_owner(exam->facts, problem->requester);
        size_t known = askers.count;
        packages_add_once(&askers, asker);
        if (askers.count > known)
            absence_explain(exam, findings, problem, asker);
    }
}
