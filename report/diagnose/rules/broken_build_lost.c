/* broken-build, for a package whose files are no longer those that it installed. */
#include "report/base/path.h"
#include "report/diagnose/rules/analysis/conflicts.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/conflicts.h"
#include "report/diagnose/rules/wording/packages.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/packages/python.h"
#include "tracer/gpu/catalog.h"

static const char how_lost[] = "It was installed, and has been deleted since. Uninstalling another "
                               "package that had the same file can do that.";

static bool has_lost(const struct package *package, const char *name)
{
    EACH (file, package->lost_files)
        if (text_equal(path_base(*file), path_base(name)))
            return true;
    return false;
}

/* The search for a lost file may end at an older copy elsewhere, which then lacks a symbol. */
static bool follows_from_loss(const struct problem *problem, const struct package *package)
{
    if (problem->kind == PROBLEM_SYMBOL && problem->retrace)
        EACH (lookup, problem->retrace->lookups)
            if (has_lost(package, lookup->name))
                return true;
    return problem->kind == PROBLEM_MISSING && has_lost(package, problem->name);
}

/* One removal often takes the files of several packages, and the job stops at the first. */
static void reinstall_want(struct finding *finding, const struct examination *exam,
                           const struct package *first)
{
    packages_add_once(&finding->packages, first);
    package_selection all = facts_packages(exam->facts);
    EACH (package, all)
        if ((*package)->lost_files.count && text_equal((*package)->site, first->site) &&
            python_package_matters((*package)->name))
            packages_add_once(&finding->packages, *package);
    struct remedy remedy = {REMEDY_CHANGE, .change.near = first->site};
    EACH (package, finding->packages)
        texts_add(&remedy.change.reinstall, (*package)->name);
    text_list others = {remedy.change.reinstall.items + 1, remedy.change.reinstall.count - 1, 0};
    if (others.count)
        finding_say(finding, "", "Files of %s are gone too.", texts_join_prose(&others));
    remedy.summary = others.count ? "Install them all again" : "Install it again";
    finding_wants(finding, remedy);
}

/* Where GPU libraries were never installed either, library-missing gets them all in one go. */
static bool lacks_more(const struct examination *exam, const problem_selection *lost)
{
    const struct explained explained = {.problems = *lost};
    EACH (problem, exam->problems)
        if (problem->load == lost->items[0]->load && problem->kind == PROBLEM_MISSING &&
            !explained_has_problem(&explained, problem) && catalog_find(problem->name) &&
            catalog_find(problem->name)->family != FAMILY_DRIVER &&
            !replacement_best(exam, problem))
            return true;
    return false;
}

void check_lost_libraries(const struct examination *exam, finding_list *findings)
{
    package_selection packages = facts_packages(exam->facts), losers = {0};
    problem_selection lost = {0};
    EACH (problem, exam->problems)
        EACH (package, packages)
            if (exam_is_open(exam, problem) && follows_from_loss(problem, *package)) {
                *LIST_ADD(lost) = problem;
                packages_add_once(&losers, *package);
                break;
            }
    if (!lost.count || (catalog_find(lost.items[0]->name) && lacks_more(exam, &lost)))
        return;
    const struct package *first = losers.items[0];
    const char *file =
        has_lost(first, lost.items[0]->name) ? lost.items[0]->name : first->lost_files.items[0];
    struct finding *finding = findings_explain(findings, exam, &lost, "%s has lost its file %s",
                                               wording_package(first), path_base(file));
    finding->packages = losers;
    finding_say_failure(finding, exam, lost.items[0]);
    finding_weigh_swallowed(finding, exam, first);
    finding_say(finding, "", how_lost);
    reinstall_want(finding, exam, first);
}

/* Only the user knows where the folder went, so no command can be given whole. */
static void lost_project_explain(const struct examination *exam, finding_list *findings,
                                 const struct open_conflict *open, const struct package *package)
{
    struct finding *finding = findings_explain_conflict(
        findings, open, "%s was installed in place, from a folder that is not there",
        wording_party(&open->conflict.provider));
    finding->severity = SEVERITY_ERROR;
    packages_add_once(&finding->packages, package);
    finding_say(finding, "folder", "%s", wording_path(exam->process, open->conflict.folder));
    finding_advise(finding, "Put the folder back, or mount it. If it has moved, repeat the "
                            "editable install (-e) from its new place. If you no longer need the "
                            "package, uninstall it.");
}

void check_lost_modules(const struct examination *exam, finding_list *findings)
{
    open_conflict_list open = exam_open_conflicts(exam, CONFLICT_LOST_FILE, CONFLICT_OTHER_PYTHON);
    EACH (each, open) {
        const struct conflict *conflict = &each->conflict;
        const struct package *package = exam_party_package(exam, &conflict->provider);
        if (!package)
            continue;
        if (conflict->folder && !conflict->file) {
            lost_project_explain(exam, findings, each, package);
            continue;
        }
        bool lost = conflict->kind == CONFLICT_LOST_FILE;
        struct finding *finding =
            findings_explain_conflict(findings, each,
                                      lost && conflict->wanted ? "%s has only a part of its file %s"
                                      : lost                   ? "%s has lost its module %s"
                                             : "%s has its module %s only for another Python",
                                      wording_party(&conflict->provider), conflict->name);
        finding_say_use(finding, exam, conflict);
        if (lost && conflict->wanted)
            finding_say(
                finding, "",
                "It was installed with %s bytes, and some of them are gone. A full disk, a crash "
                "or a broken copy can do that.",
                conflict->wanted);
        else if (lost)
            finding_say(finding, "", how_lost);
        reinstall_want(finding, exam, package);
    }
}
