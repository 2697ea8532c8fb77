#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/rules/analysis/replacement.h"
#include "report/diagnose/rules/base/owners.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/frameworks.h"
#include "report/knowledge/system_libraries.h"
#include "tracer/gpu/catalog.h"

static bool in_toolkit(const char *name)
{
    return catalog_find(name) && catalog_find(name)->family == FAMILY_TOOLKIT;
}

static const char *suffix_of(const char *name)
{
    struct library_name parsed;
    return library_name_parse(name, &parsed) && *parsed.suffix ? parsed.suffix : NULL;
}

/* Adds the releases in which the library is installed: the toolkit's, or else its own. */
static bool releases_add(text_list *releases, const struct examination *exam, const char *name,
                         bool by_toolkit)
{
    bool any = false;
    EACH (copy, exam->facts->copies) {
        if (copy->state != ELF_OK || copy->stub || copy_is_private(copy) ||
            !library_same_stem(copy->path, name))
            continue;
        const char *own = text_or(copy->version, suffix_of(copy_own_name(copy)));
        own = catalog_find(name) ? own : copy_own_name(copy);
        bool right_but_for_cuda = library_same_release(name, copy_own_name(copy)) && copy->cuda;
        texts_add_once(releases, by_toolkit ? copy->cuda
                                 : own && right_but_for_cuda
                                     ? text_format("%s for CUDA %s", own, copy->cuda)
                                     : own);
        any = true;
    }
    return any;
}

/* Of its libraries, only the runtime is sure to tell its release. */
static bool toolkit_is_partly_there(const struct examination *exam, const char *cuda)
{
    EACH (copy, exam->facts->copies)
        if (library_same_stem(copy->path, "libcudart.so") && copy->state == ELF_OK && copy->cuda &&
            release_within(copy->cuda, release_span(cuda)))
            return true;
    return false;
}

/* " for CUDA 12", where the right release is installed but for another CUDA. */
static const char *wanted_cuda_words(const struct examination *exam, const struct problem *problem)
{
    const char *cuda = release_name(replacement_wanted_release(exam, problem));
    EACH (copy, exam->facts->copies)
        if (cuda && copy->cuda && library_same_release(problem->name, copy_own_name(copy)))
            return text_format(" for CUDA %s", version_cut(cuda, 1));
    return "";
}

/* Whether the CUDA in the process is another package's, which has the release that it wants. */
static bool is_of_neighbour(const struct examination *exam, const struct problem *problem)
{
    const struct package *asker = exam_asker(exam, problem);
    return asker && exam->framework && exam->framework->cuda &&
           framework_of_package(asker->name) != framework_of_package(exam->framework->name);
}

/* "10" says nothing beside "10.1". */
static text_list most_exact(const text_list *releases)
{
    text_list kept = {0};
    EACH (release, *releases) {
        bool refined = false;
        EACH (other, *releases)
            refined |= text_starts(*other, text_format("%s.", *release));
        if (!refined)
            texts_add(&kept, *release);
    }
    return kept;
}

static const char *headline_for(const struct examination *exam, const problem_selection *problems)
{
    const struct problem *first = problems->items[0];
    const char *cuda =
        in_toolkit(first->name) ? release_name(replacement_wanted_release(exam, first)) : NULL;
    text_list releases = {0};
    EACH (problem, *problems)
        if (cuda ? in_toolkit((*problem)->name) : *problem == first)
            releases_add(&releases, exam, (*problem)->name, cuda != NULL);
    LIST_SORT(releases, version_order);
    releases = most_exact(&releases);

    const char *needed =
        cuda ? text_format("CUDA %s", cuda)
        : catalog_find(first->name) && !in_toolkit(first->name) && suffix_of(first->name)
            ? text_format("%s %s%s", wording_product(first->name), suffix_of(first->name),
                          wanted_cuda_words(exam, first))
            : path_base(first->name);
    if (!releases.count)
        return text_format("%s needs %s, but only another release is installed",
                           wording_asker(exam, first), needed);
    if (cuda && (toolkit_is_partly_there(exam, cuda) || is_of_neighbour(exam, first)))
        return text_format("%s needs %s for CUDA %s, and what is installed is for %s",
                           wording_asker(exam, first), wording_products(problems), cuda,
                           texts_join_prose(&releases));
    return text_format("%s needs %s, but only %s %s installed", wording_asker(exam, first), needed,
                       texts_join_prose(&releases), releases.count > 1 ? "are" : "is");
}

/* Some sonames span toolkits, so the wrong toolkit supplies a part of the set without complaint. */
static void strays_say(struct finding *finding, const struct examination *exam,
                       const struct problem *problem)
{
    struct release_range wanted = replacement_wanted_release(exam, problem);
    text_list products = {0};
    EACH (held, exam->held)
        if (in_toolkit(held->name) && held->copy && !is_of_neighbour(exam, problem) &&
            !release_within(version_cut(held->copy->cuda, 1), wanted)) {
            finding_explains_library(finding, held);
            texts_add_once(&products, wording_product(held->name));
        }
    if (products.count)
        finding_say(finding, "", "%s did load, but from the wrong release.",
                    texts_join_prose(&products));
}

static void absent_explain(const struct examination *exam, finding_list *findings)
{
    problem_selection open = exam_open_problems(exam, PROBLEM_MISSING), cuda = {0};
    bool wrong_toolkit = false;
    EACH (problem, open)
        wrong_toolkit |= in_toolkit((*problem)->name) &&
                         releases_add(&(text_list){0}, exam, (*problem)->name, true);

    /* The wrong toolkit is one cause, also of what it lacks altogether and of its cuDNN. */
    EACH (problem, open)
        if (wrong_toolkit && in_toolkit((*problem)->name))
            *LIST_ADD(cuda) = *problem;
    EACH (each, open) {
        const struct library *library = catalog_find((*each)->name);
        bool installed = releases_add(&(text_list){0}, exam, (*each)->name, false);
        if (library && library->family == FAMILY_CUDNN && (wrong_toolkit || installed))
            *LIST_ADD(cuda) = *each;
    }
    LIST(problem_selection) groups = {0};
    if (cuda.count)
        *LIST_ADD(groups) = cuda;
    EACH (each, open) {
        const struct library *library = catalog_find((*each)->name);
        bool grouped =
            library && (library->family == FAMILY_TOOLKIT || library->family == FAMILY_CUDNN);
        if (!grouped && !system_library_find((*each)->name) &&
            releases_add(&(text_list){0}, exam, (*each)->name, false))
            *LIST_ADD(groups) = (problem_selection){each, 1, 1};
    }

    EACH (group, groups) {
        const struct problem *first = group->items[0];
        struct finding *finding =
            findings_explain(findings, exam, group, "%s", headline_for(exam, group));
        finding_say_wanted(finding, exam, first);
        finding_say_search(finding, exam, first->lookup);
        finding_say_others(finding, group);
        strays_say(finding, exam, first);
        finding_say(finding, "",
                    "Do not link one release under another's name: it fails, sometimes later.");
        finding_wants(finding, (struct remedy){REMEDY_INSTALL_LIBRARIES, .problems = *group});
    }
}

/* The soname is right, but the file is older than what was built against it. */
static void outdated_explain(const struct examination *exam, finding_list *findings,
                             const struct problem *problem)
{
    const struct missing_symbol *missing = &problem->missing;
    if (!catalog_find(missing->provider))
        return;
    struct finding *finding = findings_explain(
        findings, exam, JUST(problem), "%s needs a newer release than the installed %s",
        catalog_find(text_or(missing->needer, "")) ? wording_product(missing->needer)
                                                   : wording_asker(exam, problem),
        wording_copy(exam, missing->provider));
    if (!missing->version) /* only the symbol's name ties it to this library */
        finding->basis = BASIS_INFERRED;
    finding_say(finding, "loaded", "%s", wording_path(exam->process, missing->provider));
    finding_say(finding, "lacks", "%s, and so does every other copy that was found",
                text_or(missing->symbol, missing->version));
    finding_wants(finding, (struct remedy){REMEDY_INSTALL_LIBRARIES, .problems = *JUST(problem)});
}

static void disguise_explain(const struct examination *exam, finding_list *findings,
                             const struct held *held)
{
    struct finding *finding = findings_add(findings, SEVERITY_WARNING, BASIS_MEASURED,
                                           "%s is really %s, another release under its name",
                                           held->name, copy_own_name(held->copy));
    finding_explains_library(finding, held);
    texts_add(&finding->libraries, held->load->path);
    finding_say(finding, "loaded", "%s", wording_path(exam->process, held->load->path));
    finding_say(finding, "",
                "It loaded, but is likely to fail or give wrong results later. Delete that link.");
    struct problem *problem = NEW(struct problem);
    *problem = (struct problem){
        .name = held->name, .requester = held->load->requester, .load = held->load};
    finding_wants(finding, (struct remedy){REMEDY_INSTALL_LIBRARIES, .problems = *JUST(problem)});
}

static void check(const struct examination *exam, finding_list *findings)
{
    EACH (held, exam->held)
        if (held->copy && !explained_has_library(&exam->explained, held) &&
            !held->load->redirected && library_same_stem(held->name, copy_own_name(held->copy)) &&
            !library_same_release(held->name, copy_own_name(held->copy)) &&
            !library_same_release(path_base(held->copy->real), held->name))
            disguise_explain(exam, findings, held);
    absent_explain(exam, findings);
    problem_selection open = exam_open_problems(exam, PROBLEM_SYMBOL);
    EACH (problem, open)
        outdated_explain(exam, findings, *problem);
}

const struct rule rule_wrong_version = {
    .id = "wrong-version",
    .layer = LAYER_LIBRARIES,
    .summary = "The library is installed, but only in an incompatible release",
    .explanation =
        "A framework is built for one major release of CUDA and of cuDNN, and asks for those "
        "libraries by name. A newer release is no substitute, and neither is an older one. The "
        "CUDA "
        "version that nvidia-smi prints is only the newest that the driver could run.\n"
        "Install the release that the framework asks for, beside the one you have; or install a "
        "build "
        "of the framework for the release you have. Do not link one release under another's name: "
        "NVIDIA's libraries check, and where they do not, the program fails later and less "
        "clearly.",
    .checks = {check, check_library_lookups},
};
