#include <string.h>

#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/gather/gather.h"
#include "report/knowledge/system_libraries.h"
#include "report/knowledge/wheels.h"
#include "tracer/gpu/catalog.h"

static void group_explain(const struct examination *exam, finding_list *findings,
                          const problem_selection *group)
{
    if (!group->count)
        return;
    const struct problem *first = group->items[0];

    struct finding *finding = findings_explain(
        findings, exam, group, "%s needs %s, which %s not installed", wording_asker(exam, first),
        wording_products(group), wording_products_verb(group));
    finding_say_wanted(finding, exam, first);
    finding_say_search(finding, exam, first->lookup);
    finding_say_others(finding, group);
    finding_say(
        finding, "",
        "No release of it is in the usual places either; --search FOLDER looks in another.");
    finding_wants(finding, (struct remedy){REMEDY_INSTALL_LIBRARIES, .problems = *group});
}

static bool same_major(const char *a, const char *b)
{
    struct library_name x, y;
    return !library_name_parse(a, &x) || !library_name_parse(b, &y) || !*x.suffix || !*y.suffix ||
           version_part(x.suffix, 0) == version_part(y.suffix, 0);
}

/* A loaded library that came in one package with the missing one. */
static const struct held *other_part(const struct examination *exam, const struct problem *problem)
{
    const struct library_package *package = library_package(problem->name);
    EACH (held, exam->held)
        if (package && package->pip && held->copy && !copy_is_renamed(held->copy) &&
            library_package(held->load->path) &&
            text_equal(library_package(held->load->path)->pip, package->pip) &&
            same_major(held->name, problem->name))
            return held;
    return NULL;
}

static void part_explain(const struct examination *exam, finding_list *findings,
                         const struct problem *problem, const struct held *part)
{
    struct finding *finding =
        findings_explain(findings, exam, JUST(problem), "the installation of %s is incomplete",
                         wording_copy(exam, part->load->real));
    finding_say_wanted(finding, exam, problem);
    finding_say(finding, "loaded", "%s, which has no such file beside it",
                wording_path(exam->process, part->load->path));
    finding_wants(finding, (struct remedy){REMEDY_RESTORE_COPY, .copy = part->copy});
    finding_advise_otherwise(finding, "Install or copy it again, with all its files.");
}

static void check_parts(const struct examination *exam, finding_list *findings)
{
    EACH (problem, exam->problems)
        if (problem->kind == PROBLEM_MISSING && exam_is_open(exam, problem) &&
            other_part(exam, problem))
            part_explain(exam, findings, problem, other_part(exam, problem));
}

/* The releases that the tries of a series asked for, from the oldest. */
static text_list releases_tried(const struct examination *exam, const struct problem *problem)
{
    text_list releases = {0};
    EACH (load, problem->series->tries) {
        const struct retrace *retrace = trace_retrace_of(exam->process, *load);
        if (retrace)
            EACH (lookup, retrace->lookups)
                if (!lookup->found && system_library_release(path_base(lookup->name)))
                    texts_add_once(&releases, text_format("%d", system_library_release(
                                                                    path_base(lookup->name))));
    }
    LIST_SORT(releases, version_order);
    return releases;
}

static void system_explain(const struct examination *exam, finding_list *findings,
                           const problem_selection *group)
{
    const struct problem *first = group->items[0];
    text_list releases = releases_tried(exam, first);
    const struct copy *other = NULL;
    EACH (copy, exam->facts->copies)
        if (copy->state == ELF_OK && copy->origin == ORIGIN_SYSTEM &&
            library_same_stem(copy->path, first->name))
            other = copy;
    const char *release = other && releases.count ? releases.items[releases.count - 1] : NULL;

    struct finding *finding =
        release ? findings_explain(findings, exam, group,
                                   "%s needs another release of %s than is installed",
                                   wording_asker(exam, first), wording_product(first->name))
                : findings_explain(findings, exam, group, "%s needs %s, which %s not installed",
                                   wording_asker(exam, first), wording_products(group),
                                   wording_products_verb(group));
    finding_say_wanted(finding, exam, first);
    finding_say_others(finding, group);
    if (other)
        finding_say(finding, "have", "%s", wording_path(exam->process, other->path));
    if (releases.count)
        finding_say(finding, "", "It works with release%s %s.", releases.count > 1 ? "s" : "",
                    texts_join_prose(&releases));
    finding_wants(finding,
                  (struct remedy){REMEDY_SYSTEM_PACKAGES, .problems = *group, .release = release});
}

static bool is_systems(const struct examination *exam, const struct problem *problem)
{
    return problem->kind == PROBLEM_MISSING && problem->lookup && exam_is_open(exam, problem) &&
           system_library_find(problem->name);
}

/* One finding for each package that asks, so that one command serves it. */
static void check_system(const struct examination *exam, finding_list *findings)
{
    text_list askers = {0};
    EACH (problem, exam->problems) {
        const char *asker = is_systems(exam, problem) ? wording_asker(exam, problem) : NULL;
        if (!texts_add_once(&askers, asker))
            continue;
        problem_selection group = {0};
        EACH (other, exam->problems)
            if (is_systems(exam, other) && text_equal(wording_asker(exam, other), asker))
                *LIST_ADD(group) = other;
        if (group.items)
            system_explain(exam, findings, &group);
    }
}

static void check_absent(const struct examination *exam, finding_list *findings)
{
    problem_selection open = exam_open_problems(exam, PROBLEM_MISSING), gpu = {0}, others = {0};
    EACH (problem, open) {
        problem_selection *group = catalog_find((*problem)->name) ? &gpu : &others;
        if ((*problem)->lookup)
            *LIST_ADD(*group) = *problem;
    }
    group_explain(exam, findings, &gpu);
    group_explain(exam, findings, &others);
}

const struct rule rule_library_missing = {
    .id = "library-missing",
    .layer = LAYER_LIBRARIES,
    .summary = "No release of the library is installed",
    .explanation =
        "The loader did not find the library, and neither did cudatrace, which looks in the job's "
        "Python environment, conda environments, toolkits in the usual places, and in and around "
        "the folders on LD_LIBRARY_PATH and PATH. It does not crawl the whole disk.\n"
        "Install the package that the report names. If the library is on the machine after all, "
        "give its folder to --search. On a cluster it may come with a module that has to be loaded "
        "first.",
    .first_check = check_absent_requirements,
    .checks = {check_parts, check_system, check_absent, check_unopened_libraries},
};
