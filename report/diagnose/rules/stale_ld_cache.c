#include "report/base/path.h"
#include "report/diagnose/rules/analysis/links.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"

/* ldconfig lists a file under its soname, and makes that link itself. */
static const struct copy *uncached_copy(const struct examination *exam,
                                        const struct problem *problem)
{
    const struct copy *found = NULL;
    EACH (copy, exam->facts->copies)
        if (text_equal(copy->soname, problem->name) && replacement_suits(exam, problem, copy) &&
            texts_have(&exam->facts->system.cache_folders, path_tidy(path_folder(copy->path))) &&
            (!found || text_equal(path_base(copy->path), problem->name)))
            found = copy;
    return found;
}

static void check(const struct examination *exam, finding_list *findings)
{
    problem_selection open = exam_open_problems(exam, PROBLEM_MISSING), stale = {0};
    replacement_list replacements = {0};
    EACH (problem, open)
        if (uncached_copy(exam, *problem)) {
            *LIST_ADD(stale) = *problem;
            replacement_add(&replacements, (*problem)->name, uncached_copy(exam, *problem),
                            (*problem)->lookup);
        }
    if (!stale.count)
        return;

    struct finding *finding = findings_explain(
        findings, exam, &stale, "the system's list of libraries is out of date, and lacks %s",
        wording_products(&stale));
    finding_say_wanted(finding, exam, stale.items[0]);
    finding_say(finding, "have", "%s, in a folder that /etc/ld.so.conf names",
                wording_path(exam->process, replacements.items[0].copy->path));
    if (link_is_lacking(replacements.items[0].copy, stale.items[0]->name))
        finding_say(finding, "", "It also lacks its link %s, which ldconfig makes.",
                    stale.items[0]->name);
    finding_say_others(finding, &stale);
    finding_advise_step(finding, "Bring the list up to date:", step_run_as_root("ldconfig"));
    replacement_complete(finding, exam, &replacements);
    finding_wants(finding, (struct remedy){REMEDY_REPLACE, .replacements = replacements});
}

const struct rule rule_stale_ld_cache = {
    .id = "stale-ld-cache",
    .layer = LAYER_LIBRARIES,
    .summary = "The library is in a configured folder, but not in ld.so.cache",
    .explanation =
        "The loader does not search the folders named in /etc/ld.so.conf. It reads a list of their "
        "contents, /etc/ld.so.cache, which only ldconfig rewrites. A library that was copied there "
        "by "
        "hand, or mounted into a container, stays invisible until that has run.\n"
        "Run sudo ldconfig. Without root, put the folder on LD_LIBRARY_PATH.",
    .checks = {check},
};
