#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/packages.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/frameworks.h"
#include "report/knowledge/wheels.h"
#include "tracer/gpu/catalog.h"

/* Whether its own call, or the import of a framework beside it, would load them all. The
 * environment is then as it should be, and only the program can be at fault. */
static bool program_can_preload(const struct examination *exam,
                                const replacement_list *replacements)
{
    const struct package *own = exam->framework;
    if (!exam->predicted || !own || !framework_of_package(own->name)->preloader)
        return false;
    EACH (replacement, *replacements)
        if (!path_within(replacement->copy->path, own->site))
            return false;
    return true;
}

/* Releases that have the call ask for NVIDIA's wheels in an extra. */
static bool has_preloader(const struct package *framework)
{
    EACH (line, framework->requirements)
        if (text_starts(*line, library_package("libcudnn.so")->pip))
            return true;
    return false;
}

static const struct package *neighbour_with_wheels(const struct examination *exam)
{
    const struct package *own = exam->framework;
    package_selection all = facts_packages(exam->facts);
    EACH (each, all) {
        const struct framework *framework = framework_of_package((*each)->name);
        if (framework && framework->steps && !framework->preloader && (*each)->cuda && own->cuda &&
            text_equal((*each)->site, own->site) &&
            version_part((*each)->cuda, 0) == version_part(own->cuda, 0))
            return *each;
    }
    return NULL;
}

/* "calls onnxruntime.preload_dlls() or imports PyTorch", or NULL if a program can do neither. */
static const char *preloading_describe(const struct examination *exam,
                                       const replacement_list *replacements)
{
    if (!program_can_preload(exam, replacements))
        return NULL;
    text_list ways = {0};
    const struct package *neighbour = neighbour_with_wheels(exam);
    if (has_preloader(exam->framework))
        texts_add(&ways,
                  text_format("calls %s", framework_of_package(exam->framework->name)->preloader));
    if (neighbour)
        texts_add(&ways, text_format("imports %s", wording_package_name(neighbour)));
    return ways.count ? texts_join(&ways, " or ") : NULL;
}

/* Another environment may be changed or deleted, and this one would then break again. */
static bool all_are_borrowed(const struct examination *exam, const replacement_list *replacements)
{
    EACH (replacement, *replacements) {
        const struct copy *copy = replacement->copy;
        if (!catalog_find(copy->path) ||
            (copy->origin != ORIGIN_WHEEL && copy->origin != ORIGIN_CONDA))
            return false;
        EACH (python, exam->facts->pythons)
            if (path_within(copy->path, python->prefix) ||
                texts_have(&python->sites, copy->installation))
                return false;
    }
    return exam->facts->pythons.count;
}

static void check(const struct examination *exam, finding_list *findings)
{
    problem_selection open = exam_open_problems(exam, PROBLEM_MISSING), astray = {0};
    replacement_list replacements = {0};
    EACH (problem, open)
        if (replacement_best(exam, *problem)) {
            *LIST_ADD(astray) = *problem;
            replacement_add(&replacements, (*problem)->name, replacement_best(exam, *problem),
                            (*problem)->lookup);
        }
    if (!astray.count)
        return;

    struct finding *finding =
        findings_explain(findings, exam, &astray, "%s %s installed, but not where %s looks",
                         wording_products(&astray), wording_products_verb(&astray),
                         wording_asker(exam, astray.items[0]));
    finding_say_wanted(finding, exam, astray.items[0]);
    finding_say_search(finding, exam, astray.items[0]->lookup);
    finding_say_others(finding, &astray);

    text_list folders = {0}, mates = {0};
    EACH (replacement, replacements)
        if (texts_add_once(&folders, path_folder(replacement->copy->path)))
            finding_say(finding, "have", "%s in %s", wording_copy(exam, replacement->copy->path),
                        wording_path(exam->process, path_folder(replacement->copy->path)));
    size_t missing = replacements.count;
    replacement_complete(finding, exam, &replacements);
    for (size_t i = missing; i < replacements.count; i++)
        texts_add_once(&mates, replacements.items[i].lookup
                                   ? wording_product(replacements.items[i].name)
                                   : NULL);
    if (mates.count)
        finding_say(finding, "", "The fix takes %s from there too, so that the set is not mixed.",
                    texts_join_prose(&mates));
    const char *preloading = preloading_describe(exam, &replacements);
    if (preloading) {
        finding->severity = SEVERITY_NOTE;
        finding->headline = text_format("%s finds its GPU libraries only if your program first %s",
                                        wording_package(exam->framework), preloading);
    }
    if (all_are_borrowed(exam, &replacements))
        finding_wants(finding, (struct remedy){REMEDY_INSTALL_LIBRARIES, .problems = astray});
    finding_wants(finding, (struct remedy){REMEDY_REPLACE, .replacements = replacements});
    const struct copy *first = replacements.items[0].copy;
    if (finding->cost.fatal && !preloading && !astray.items[0]->load->needed)
        finding_wants(finding, (struct remedy){REMEDY_RUN_FIX, .problems = astray, .copy = first});
    if (preloading)
        finding_advise(finding,
                       text_format("Change nothing, if your program first %s.", preloading));
}

const struct rule rule_off_path = {
    .id = "off-path",
    .layer = LAYER_LIBRARIES,
    .summary = "The right file is installed where the loader does not look",
    .explanation =
        "The loader looks only in the folders built into the program (RPATH and RUNPATH), in "
        "LD_LIBRARY_PATH, and in the system's own. It knows nothing of site-packages, conda "
        "environments or CUDA_HOME. NVIDIA's wheels are found only by packages that were built to "
        "look for them.\n"
        "Put the one folder on LD_LIBRARY_PATH, or let cudatrace run --fix supply the libraries. "
        "Where "
        "the folder holds other libraries that would displace the program's own, the report gives "
        "redirects instead.",
    .checks = {check_own_search, check},
};
