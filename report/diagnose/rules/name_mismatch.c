#include "report/base/path.h"
#include "report/diagnose/rules/analysis/links.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"

/* A copy under another spelling, unless one with the right name is to be had. */
static const struct copy *respelt_copy(const struct examination *exam,
                                       const struct problem *problem)
{
    const struct copy *best = replacement_best(exam, problem);
    if (best && problem_is_own_search(problem) &&
        !text_equal(path_folder(best->path), path_folder(problem->name)))
        return NULL;
    bool exact = best && text_equal(path_base(best->path), path_base(problem->name));
    if (problem->lookup && !(exact && (best->searched || lookup_searches(problem->lookup, best))))
        EACH (copy, exam->facts->copies)
            if (replacement_suits(exam, problem, copy) && lookup_searches(problem->lookup, copy) &&
                (!exact || !text_equal(copy->installation, best->installation)))
                return text_equal(path_base(copy->path), path_base(problem->name)) ? NULL : copy;
    return exact ? NULL : best;
}

static void check(const struct examination *exam, finding_list *findings)
{
    problem_selection open = exam_open_problems(exam, PROBLEM_MISSING), respelt = {0};
    replacement_list replacements = {0};
    EACH (problem, open)
        if (respelt_copy(exam, *problem)) {
            *LIST_ADD(respelt) = *problem;
            replacement_add(&replacements, (*problem)->name, respelt_copy(exam, *problem),
                            (*problem)->lookup);
        }
    if (!respelt.count)
        return;

    const struct problem *first = respelt.items[0];
    const struct copy *copy = replacements.items[0].copy;
    struct finding *finding =
        link_is_lacking(copy, first->name)
            ? findings_explain(findings, exam, &respelt, "%s is installed, but lacks its link %s",
                               wording_product(first->name), path_base(first->name))
            : findings_explain(findings, exam, &respelt, "%s is installed, but under the name %s",
                               wording_product(first->name), path_base(copy->path));
    finding_say_wanted(finding, exam, first);
    finding_say(finding, "have", "%s, of the same release",
                wording_path(exam->process, copy->path));
    finding_say_others(finding, &respelt);
    finding_wants(finding, (struct remedy){REMEDY_REDIRECT, .replacements = replacements});
    finding_wants(finding, (struct remedy){REMEDY_LINK, .replacements = replacements});
}

const struct rule rule_name_mismatch = {
    .id = "name-mismatch",
    .layer = LAYER_LIBRARIES,
    .summary = "The right library is there, under another spelling of its name",
    .explanation =
        "The loader matches names letter for letter. A program that asks for libcudart.so.11 or "
        "libcudnn.so does not get libcudart.so.11.0 or libcudnn.so.9. Wheels hold no links, "
        "distributions keep the short names in their development packages, and a copy or a "
        "container's mount may bring a library without the link that bears its proper name.\n"
        "A redirect, or a link with the missing name, cures it. That is safe only within one "
        "release: "
        "libcudart.so.12 cannot stand in for libcudart.so.11.0.",
    .checks = {check},
};
