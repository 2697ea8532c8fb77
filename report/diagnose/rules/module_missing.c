#include "report/diagnose/rules/analysis/conflicts.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/conflicts.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/frameworks.h"
#include "report/knowledge/known_packages.h"
#include "report/packages/metadata.h"

/* What was removed since the last good run is the likeliest supplier, whatever its name. */
static text_list removed_since(const struct conflict_facts *facts)
{
    text_list removed = {0};
    EACH (change, facts->changes)
        if (change->before && !change->after)
            texts_add(&removed, text_format("%s==%s", change->name, change->before));
    return removed;
}

static const char *absence_describe(const struct conflict *conflict)
{
    const char *user = wording_party(&conflict->user);
    if (conflict->folder)
        return text_format("%s imports %s, from a folder that Python does not search", user,
                           conflict->name);
    if (!conflict->requirements.count || conflict->removed)
        return text_format("%s imports %s, which is not installed", user, conflict->name);
    const char *name = metadata_requirement(conflict->requirements.items[0]).name;
    return conflict->extra
               ? text_format("%s needs %s for this, and it is not installed", user, name)
           : conflict->requirements.count > 1
               ? text_format("%s %s%zu of its requirements are not installed", user,
                             conflict->file ? text_format("imports %s, and ", conflict->name)
                                            : "is there, but ",
                             conflict->requirements.count)
               : text_format("%s requires %s, which is not installed", user, name);
}

static void install_want(struct finding *finding, const struct package *user,
                         text_list requirements, const char *summary)
{
    struct remedy remedy = {REMEDY_CHANGE, .summary = summary,
                            .change = {.near = user ? user->site : NULL, .install = requirements}};
    if (user && user->conda_name)
        remedy.change = (struct change){.near = user->site, .conda = requirements};
    finding_wants(finding, remedy);
}

static void elsewhere_want(struct finding *finding, const struct examination *exam,
                           const char *python)
{
    const text_list *argv = &exam->process->argv;
    struct step step = {.kind = STEP_RUN};
    texts_add(&step.words, python);
    for (size_t i = 1; i < argv->count; i++)
        texts_add(&step.words, argv->items[i]);
    finding_advise_step(finding,
                        "If that is the environment you meant, run the job with it:", step);
}

/* Its package is known, unless it has one for each release of CUDA. */
static bool is_framework(const char *module)
{
    const struct framework *framework = framework_of_package(module);
    return framework && !text_has(framework->packages, "*");
}

static void cure_want(struct finding *finding, const struct examination *exam,
                      const struct conflict *conflict)
{
    const struct package *user = exam_party_package(exam, &conflict->user);
    text_list removed = removed_since(&exam->facts->conflicts), folders = {0};
    if (texts_add_once(&folders, conflict->folder)) {
        const char *old = text_or(process_variable(exam->process, "PYTHONPATH"), "");
        finding_advise_step(
            finding, "Put that folder on Python's path:", step_prepend("PYTHONPATH", folders, old));
    } else if (conflict->requirements.count) {
        install_want(finding, user, conflict->requirements, "Install what it lacks");
    } else if (removed.count) {
        install_want(finding, NULL, removed, "Install what has been removed since");
    } else {
        if (conflict->elsewhere)
            elsewhere_want(finding, exam, conflict->elsewhere);
        const char *known = package_known_for_module(conflict->name);
        if (is_framework(conflict->name))
            install_want(finding, user, texts_split(conflict->name, " "), "Install that framework");
        else if (known)
            install_want(finding, user, texts_split(known, " "), text_format("Install %s", known));
        else
            finding_advise(
                finding,
                text_format("Install the package that supplies %s, as the instructions of %s "
                            "name it. Its name may not be the module's, and a package of the "
                            "module's name may be an unrelated one.",
                            conflict->name, user ? user->name : "your project"));
    }
}

static void absence_explain(const struct examination *exam, finding_list *findings,
                            const struct open_conflict *open)
{
    const struct conflict *conflict = &open->conflict;
    const struct conflict_facts *facts = &exam->facts->conflicts;
    const struct package *user = exam_party_package(exam, &conflict->user);
    const struct python *python = facts_python(exam->facts, conflict->user.site);
    struct finding *finding =
        findings_explain_conflict(findings, open, "%s", absence_describe(conflict));
    packages_add_once(&finding->packages, user);
    finding_say_use(finding, exam, conflict);
    if (facts->sought && python)
        finding_say(finding, "python", "%s",
                    wording_path(exam->process, text_or(python->executable, python->prefix)));
    if (conflict->elsewhere)
        finding_say(finding, "", "Another Python has it: %s.",
                    wording_path(exam->process, conflict->elsewhere));
    if (conflict->extra)
        finding_say(finding, "", "It is optional: %s asks for it only as %s[%s].",
                    conflict->user.name, conflict->user.name, conflict->extra);
    if (facts->last_good)
        finding_say_history(finding, facts, &(text_list){0});

    cure_want(finding, exam, conflict);
}

/* Libraries try optional modules all the time, and some print the traceback. */
static void check_absent(const struct examination *exam, finding_list *findings)
{
    open_conflict_list open = exam_open_conflicts(exam, CONFLICT_ABSENT, CONFLICT_ABSENT);
    EACH (each, open)
        if (!each->symptom || each->symptom->effect != EFFECT_SURVIVED ||
            (each->conflict.requirements.count && !each->conflict.extra))
            absence_explain(exam, findings, each);
}

static void check_unbuilt(const struct examination *exam, finding_list *findings)
{
    open_conflict_list open = exam_open_conflicts(exam, CONFLICT_UNBUILT, CONFLICT_UNBUILT);
    EACH (each, open) {
        struct finding *finding =
            findings_explain_conflict(findings, each, "%s lacks its own module %s",
                                      wording_party(&each->conflict.provider), each->conflict.name);
        finding_say_use(finding, exam, &each->conflict);
        finding_say(finding, "",
                    "A Python that is built from source, as by pyenv, leaves out a module whose "
                    "library had no headers on the machine. No package from PyPI brings it back.");
        finding_advise(finding,
                       "Install that library's development package and build Python again, "
                       "or take a Python from uv, conda or the system.");
    }
}

const struct rule rule_module_missing = {
    .id = "module-missing",
    .layer = LAYER_LIBRARIES,
    .with_or_without_gpu = true,
    .summary = "A Python module is not installed where the job looks",
    .explanation =
        "The job imports a module that its Python does not have. A package may have been installed "
        "without its requirements, or without the extra that a feature needs. Or the module was "
        "installed for another Python than the one that ran the job.\n"
        "cudatrace offers to install only what an installed package declares, what the command "
        "last succeeded with, or a widely used package that it knows. It never guesses a package's "
        "name from a module's, since anybody may "
        "publish under that name.",
    .checks = {check_absent, check_unbuilt},
};
