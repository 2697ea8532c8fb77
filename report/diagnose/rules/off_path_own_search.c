/* Some programs do not leave the search for the driver to the loader. They try paths of their own,
 * which miss a driver that every other program finds. */
#include <string.h>

#include "report/base/path.h"
#include "report/diagnose/rules/analysis/links.h"
#include "report/diagnose/rules/base/owners.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/driver_searches.h"
#include "tracer/gpu/catalog.h"

enum { MOST_TRIES_NAMED = 4 };

bool problem_is_own_search(const struct problem *problem)
{
    const struct library *library = catalog_find(problem->name);
    return library && library->family == FAMILY_DRIVER && problem->name[0] == '/' &&
           text_equal(problem->name, problem->load->requested);
}

static void paths_explain(const struct examination *exam, finding_list *findings,
                          const struct problem *problem, const struct copy *copy)
{
    struct finding *finding = findings_explain(
        findings, exam, JUST(problem), "%s is installed, but %s looks for it in places of its own",
        wording_product(problem->name), wording_asker(exam, problem));
    replacement_list replacements = {0};
    text_list tries = {0};
    EACH (load, problem->series->tries) {
        const char *name = (*load)->requested;
        if (tries.count < MOST_TRIES_NAMED && texts_add_once(&tries, name))
            finding_say(finding, "tried", "%s", wording_path(exam->process, name));
        replacement_add(&replacements, name, copy, NULL);
    }
    finding_say(finding, "have", "%s", wording_path(exam->process, copy->path));
    finding_say(finding, "",
                "It does not ask the loader, so the library path makes no difference.");
    finding_wants(finding, (struct remedy){REMEDY_REDIRECT, .replacements = replacements});
    struct fix link = fix_of_step(
        "Put a link where it looks:",
        (struct step){STEP_MAKE_FOLDER, .path = path_folder(problem->name), .needs_root = true});
    *LIST_ADD(link.steps) =
        (struct step){STEP_LINK, .path = problem->name, .target = copy->path, .needs_root = true};
    finding_wants(finding, (struct remedy){.fix = link});
}

/* The driver's file in a place that the search lists, or NULL. */
static const char *listed_driver(const struct lookup *lookup, const struct driver_search *search)
{
    const char *found = NULL;
    EACH (place, lookup->places)
        if (place->path && place->state == ELF_OK &&
            (place->source == SEARCH_CACHE ||
             (!found && place->source == SEARCH_LIBRARY_PATH && search->reads_library_path)))
            found = place->path;
    return found;
}

/* Such a search opens nothing, so it leaves no trace. */
static void listing_check(const struct examination *exam, finding_list *findings,
                          const struct package *package, const struct driver_search *search)
{
    const struct held *driver = exam->driver.held;
    const char *listed = listed_driver(driver->lookup, search), *who = wording_package(package);
    if ((listed && lies_beside(exam, listed, search->name)) ||
        (search->variable && process_variable(exam->process, search->variable)))
        return;
    const char *path = path_tidy(text_or(listed, driver->load->path));
    struct finding *finding =
        findings_add(findings, exam->predicted ? SEVERITY_NOTE : SEVERITY_WARNING, BASIS_INFERRED,
                     "the NVIDIA driver is installed, but not %s %s looks%s",
                     listed ? "under the name that" : "where", who, listed ? " for" : "");
    texts_add(&finding->libraries, search->name);
    packages_add_once(&finding->packages, package);
    finding_say(finding, "have", "%s", wording_path(exam->process, path));
    finding_say(finding, "", "The loader finds it, but %s looks only for %s, in ld.so.cache%s. %s",
                who, search->name, search->reads_library_path ? " and LD_LIBRARY_PATH" : "",
                exam->predicted ? "A job that compiles nothing with it does without."
                                : "The job failed; it may have had another reason.");
    finding_wants(finding, (struct remedy){REMEDY_LIST_DRIVER, .path = path, .package = package});
}

/* Such packages name the driver's file, or their own variable for it, when they give up. */
static bool may_have_ended_job(const struct examination *exam, const struct package *package)
{
    EACH (symptom, exam->fate.words)
        if (strcasestr(text_or((*symptom)->message, ""), "libcuda") ||
            (symptom_involves(*symptom, package) && exam->fate.gpu_in_doubt))
            return true;
    return exam->fate.silent;
}

void check_own_search(const struct examination *exam, finding_list *findings)
{
    problem_selection open = exam_open_problems(exam, PROBLEM_MISSING);
    EACH (problem, open)
        if (problem_is_own_search(*problem) && replacement_best(exam, *problem))
            paths_explain(exam, findings, *problem, replacement_best(exam, *problem));

    const struct held *driver = exam->driver.held;
    if (!driver || !driver->lookup || !text_equal(driver->lookup->name, "libcuda.so.1") ||
        driver->load->redirected || exam->driver.error || exam->trace->other_driver)
        return;
    package_selection packages = facts_packages(exam->facts);
    EACH (each, packages) {
        const struct driver_search *search = driver_search_find((*each)->name, (*each)->version);
        if (search && (exam->predicted || (may_have_ended_job(exam, *each) &&
                                           process_load_from(exam->process, *each))))
            listing_check(exam, findings, *each, search);
    }
}
