#include "report/base/path.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "tracer/gpu/catalog.h"

/* What the file is, if it is another release under this one's name. */
static const char *true_name_of(const struct examination *exam, const struct problem *problem)
{
    const struct copy *copy = facts_copy(exam->facts, problem->name);
    return copy && !library_same_release(problem->name, copy_own_name(copy)) ? copy_own_name(copy)
                                                                             : NULL;
}

static const char *headline_for(const struct examination *exam, const struct problem *problem)
{
    const char *asker = wording_asker(exam, problem), *version = problem->missing.version;
    if (true_name_of(exam, problem))
        return text_format("%s needs %s, but that file is really %s", asker,
                           path_base(problem->name), true_name_of(exam, problem));
    if (text_starts(version, "GLIBC_"))
        return text_format("%s needs %s, which this system's glibc does not have", asker, version);
    return text_format("%s needs %s, which the loaded %s does not have", asker, version,
                       path_base(problem->name));
}

static void cuda_advise(struct finding *finding, const struct examination *exam,
                        const struct problem *problem)
{
    if (true_name_of(exam, problem))
        finding_say(finding, "",
                    "One major release cannot stand in for another: delete that link.");
    finding_wants(finding, (struct remedy){REMEDY_INSTALL_LIBRARIES, .problems = *JUST(problem)});
}

static void runtime_advise(struct finding *finding, const struct examination *exam,
                           const struct problem *problem)
{
    const text_list *definers = &problem->missing.definers;
    if (definers->count) {
        finding_say(finding, "have", "%s, which has it",
                    wording_path(exam->process, definers->items[0]));
        finding_wants(finding,
                      (struct remedy){REMEDY_PRELOAD, .summary = "Load the newer copy first:",
                                      .path = definers->items[0]});
        replacement_list replacements = {0};
        replacement_add(&replacements, problem->name, facts_copy(exam->facts, definers->items[0]),
                        NULL);
        if (replacements.count)
            finding_wants(finding, (struct remedy){REMEDY_REDIRECT, .otherwise = true,
                                                   .replacements = replacements});
    }
    finding_wants(finding, (struct remedy){REMEDY_NEWER_RUNTIME, .problems = *JUST(problem)});
}

static void check(const struct examination *exam, finding_list *findings)
{
    problem_selection open = exam_open_problems(exam, PROBLEM_SYMBOL);
    EACH (each, open) {
        const struct problem *problem = *each;
        const struct missing_symbol *missing = &problem->missing;
        bool of_glibc = text_starts(missing->version, "GLIBC_");
        if (!missing->version || (missing->symbol && !text_starts(missing->version, "GLIBC") &&
                                  !text_starts(missing->version, "CXXABI")))
            continue;
        struct finding *finding =
            findings_explain(findings, exam, JUST(problem), "%s", headline_for(exam, problem));
        finding_say(finding, "wanted", "by %s", wording_path(exam->process, missing->needer));
        finding_say(finding, "loaded", "%s%s", wording_path(exam->process, problem->name),
                    missing->newest ? text_format(", up to %s", missing->newest) : "");
        if (of_glibc)
            finding_advise(finding,
                           "Install a build for an older system (conda-forge's are), or use a "
                           "container with a newer one. "
                           "Do not replace glibc: that breaks the whole machine.");
        else if (catalog_find(problem->name))
            cuda_advise(finding, exam, problem);
        else
            runtime_advise(finding, exam, problem);
    }
}

const struct rule rule_symbol_version = {
    .id = "symbol-version",
    .layer = LAYER_LIBRARIES,
    .summary = "A GLIBC, GLIBCXX, CXXABI or CUDA symbol version is lacking",
    .explanation =
        "A library was built against a newer release of another than the one that was loaded. For "
        "GLIBCXX and CXXABI that is libstdc++: typically conda's and the system's are both "
        "present, "
        "and the older came first. Preloading the newer one cures it.\n"
        "For GLIBC the whole system is too old for that build. Use another build or a container, "
        "and "
        "never replace glibc.\n"
        "A version that is named like a file, such as libcudart.so.12, is missing when one major "
        "release of CUDA has been linked under another's name. Delete the link and install the "
        "real one.",
    .checks = {check},
};
