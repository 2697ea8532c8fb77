#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"

/* The folders in which pip, uv and `python -m build` make an environment for one build. */
static bool is_in_isolated_build(const char *path)
{
    return text_has(path, "/pip-build-env-") || text_has(path, "/builds-v") ||
           text_has(path, "/build-env-");
}

static bool arose_in_isolated_build(const struct symptom *symptom)
{
    bool found = is_in_isolated_build(process_variable(symptom->process, "PYTHONPATH"));
    found |= symptom->process->argv.count && is_in_isolated_build(symptom->process->argv.items[0]);
    EACH (frame, symptom->frames)
        found |= is_in_isolated_build(frame->file);
    return found;
}

static void isolation_advise(struct finding *finding, const struct examination *exam,
                             const char *summary)
{
    const text_list *job = &trace_leader(exam->trace)->argv;
    struct fix fix = {.summary = text_format("%s:", summary)};
    if (texts_have(job, "install") || texts_have(job, "wheel") || texts_have(job, "sync")) {
        struct step *step = LIST_ADD(fix.steps);
        step->kind = STEP_RUN;
        EACH (word, *job)
            texts_add(&step->words, *word);
        texts_add(&step->words, "--no-build-isolation");
    } else {
        fix.summary = text_format("%s, by giving the installer", summary);
        texts_add(&fix.options, "--no-build-isolation");
    }
    finding_wants(finding, (struct remedy){.fix = fix});
}

static void check_isolation(const struct examination *exam, finding_list *findings)
{
    const struct symptom *root = exam->outcome->root;
    const char *module = root ? text_between(root->message, "No module named '", "'") : NULL;
    if (!module || !text_has_word("torch numpy tensorflow jax cupy", module) ||
        !arose_in_isolated_build(root))
        return;
    /* The installer prints the build's exception again. */
    symptom_selection same = {0};
    EACH (each, exam->symptoms)
        if (text_starts((*each)->message, root->message))
            *LIST_ADD(same) = *each;
    if (!same.count)
        return;
    const struct package *package = facts_package(exam->facts, module, NULL);
    struct finding *finding = findings_add(
        findings, SEVERITY_ERROR, BASIS_MEASURED,
        "the package's build imports %s, which the installer's build isolation hides", module);
    EACH (each, same)
        finding_explains_symptom(finding, *each);
    finding_say(finding, "",
                "The installer builds in an empty environment, and the package does not ask for %s "
                "there.",
                module);
    if (package)
        finding_say(finding, "have", "%s, in %s", wording_package(package),
                    wording_path(exam->process, package->site));
    isolation_advise(finding, exam,
                     package
                         ? "Build against what is installed"
                         : text_format("Have %s, setuptools and wheel installed, and then build "
                                       "against them",
                                       module));
}

const struct rule rule_build_failed = {
    .id = "build-failed",
    .layer = LAYER_CODE,
    .with_or_without_gpu = true,
    .summary = "A compiler refused its work, or was killed",
    .explanation =
        "The report starts from the compiler's own message, also where pip, ninja or a framework "
        "has swallowed it. nvcc may be too old for the GPU or for an option, or so new that it has "
        "dropped the GPU; it may be of another release than PyTorch, or refuse a newer gcc. The "
        "releases are read from the files, and no compiler is run.\n"
        "A compiler that dies of SIGKILL has nearly always run out of memory, because ninja starts "
        "one for each core. MAX_JOBS limits that.\n"
        "pip and uv build a package in an empty environment, in which an extension cannot import "
        "PyTorch. --no-build-isolation has them use yours. A build that lacks a compiler, a header "
        "or a library is toolchain-missing.",
    .first_check = check_isolation,
};
