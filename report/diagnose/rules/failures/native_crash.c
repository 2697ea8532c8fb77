#include <signal.h>

#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/causes/weigh.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/failures/crash_owners.h"
#include "tracer/gpu/catalog.h"

enum { MOST_FLAWS = 3 };

static bool is_unexplained_crash(const struct examination *exam)
{
    const struct symptom *root = exam->outcome->root;
    if (!root || root->process != exam->process || root->kind != SYMPTOM_SIGNAL || !root->library ||
        exam->outcome->leading.count)
        return false;
    EACH (finding, exam->findings)
        if ((*finding)->cost.fatal && !finding_is_want_of_gpu(exam, *finding))
            return false;
    return true;
}

/* The nearest library further out on the stack that belongs to another package. */
static const struct package *caller_of(const struct examination *exam, const struct package *own)
{
    if (exam->process->crash)
        EACH (library, exam->process->crash->libraries) {
            const struct package *owner = facts_owner(exam->facts, *library);
            if (owner && owner != own)
                return owner;
        }
    return NULL;
}

static void requirements_note(text_list *flaws, const struct package *package)
{
    EACH (need, package->requires)
        if (!need->extra && need->specifiers && need->version &&
            !version_satisfies(need->version, need->specifiers))
            texts_add(flaws, text_format("%s requires %s%s, but %s is installed", package->name,
                                         need->name, need->specifiers, need->version));
    EACH (user, package->required_by)
        if (!user->extra && user->specifiers && !package_meets(package, user->specifiers))
            texts_add_once(flaws, text_format("%s requires %s%s, but %s is installed", user->name,
                                              package->name, user->specifiers, package->version));
}

/* Returns whether there is any. */
static bool flaws_say(struct finding *finding, const struct package *package)
{
    text_list flaws = {0};
    requirements_note(&flaws, package);
    EACH (rival, package->rivals)
        texts_add(&flaws, text_format("%s %s installs files of the same names", rival->name,
                                      rival->version));
    if (package->lost_files.count)
        texts_add(&flaws, text_format("its file %s is gone", package->lost_files.items[0]));
    for (size_t i = 0; i < flaws.count && i < MOST_FLAWS; i++)
        finding_say(finding, "amiss", "%s", flaws.items[i]);
    return flaws.count;
}

static void package_explain(struct finding *finding, const struct examination *exam,
                            const struct package *package)
{
    packages_add_once(&finding->packages, package);
    bool flawed = flaws_say(finding, package);
    if (exam->outcome->root->signal == SIGILL)
        finding_advise(finding, "It ran an instruction that this processor lacks, or a deliberate "
                                "trap. Install a build for this processor.");
    if (!flawed)
        finding_say(
            finding, "",
            "Nothing was found amiss with the package, so the cause is unknown. It may have "
            "been given bad data, or may not fit another package's release.");
    finding_wants(
        finding,
        (struct remedy){REMEDY_TRIAL, .summary = "Find releases that work together, by trying:"});
    finding_advise(
        finding,
        text_format("If the input is sound, report the crash to the makers of %s.", package->name));
}

static void owner_explain(struct finding *finding, const struct crash_owner *owner)
{
    if (owner->draws) {
        struct fix fix = fix_of_step("Draw without that driver. CUDA still uses the GPU:",
                                     step_set("LIBGL_ALWAYS_SOFTWARE", "1"));
        fix.partial = true;
        finding_wants(finding, (struct remedy){.fix = fix});
    }
    finding_advise(finding, owner->cure);
}

/* Touching a page of a file that its file system has no room for raises SIGBUS. */
static bool shm_explain(const struct examination *exam, finding_list *findings)
{
    struct inquiry inquiry = inquiry_start(exam, exam->process, topic_find("shared-memory"), "");
    struct finding *finding = causes_prove(&inquiry);
    if (!finding)
        return false;
    finding->basis = BASIS_INFERRED;
    finding->headline =
        text_format("the program died of SIGBUS, most likely because %s", finding->headline);
    finding_explains_symptom(*LIST_ADD(*findings) = finding, exam->outcome->root);
    return true;
}

static void check(const struct examination *exam, finding_list *findings)
{
    if (!is_unexplained_crash(exam))
        return;
    const struct symptom *root = exam->outcome->root;
    const struct crash_owner *owner = crash_owner_find(root->library);
    const struct package *package = root->package;
    if (package && (package->route == ROUTE_EDITABLE || package->route == ROUTE_FOLDER))
        return;
    if ((!owner && !package && !catalog_find(root->library)) ||
        (root->signal == SIGBUS && shm_explain(exam, findings)))
        return;

    struct finding *finding =
        findings_add(findings, SEVERITY_ERROR, BASIS_MEASURED,
                     "the program crashed in %s, which belongs to %s", path_base(root->library),
                     package ? wording_package(package)
                     : owner ? owner->owner
                             : wording_copy(exam, root->library));
    finding_explains_symptom(finding, root);
    texts_add(&finding->libraries, root->library);
    finding_say(finding, "file", "%s", wording_path(exam->process, root->library));
    const struct package *caller = caller_of(exam, package);
    if (caller)
        finding_say(finding, "caller", "%s", wording_package(caller));
    if (package)
        package_explain(finding, exam, package);
    else if (owner)
        owner_explain(finding, owner);
    else
        finding_advise_cure(finding, CAUSE_LIBRARY_SHADOWED, NULL);
}

const struct rule rule_native_crash = {
    .id = "native-crash",
    .layer = LAYER_CODE,
    .with_or_without_gpu = true,
    .summary = "The program crashed in a package's or a driver's native code",
    .explanation =
        "The library that is named is the innermost on the stack, apart from the C and C++ "
        "runtimes. That is where the crash happened, which need not be where the fault is: native "
        "code also crashes on bad data from its caller. The report says whose file it is, which "
        "package called it, and what is amiss with the package's installation.\n"
        "A crash in your own code, or in a package that is installed from your own folder, gets no "
        "finding.",
    .checks = {check},
};
