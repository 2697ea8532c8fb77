#include "report/diagnose/rules/analysis/conflicts.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/conflicts.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/variables.h"

static const char *fault_describe(const struct conflict *conflict)
{
    const struct setting_fault *fault = &conflict->setting;
    const char *names = texts_join_prose(&fault->names);
    const char *who = conflict->user.kind ? wording_party(&conflict->user) : "the program";
    const struct python_mode *mode = fault->by_mode ? python_mode_of(names) : NULL;
    if (mode)
        return text_format("%s %s, which breaks %s", names, mode->effect, who);
    if (fault->path_absent)
        return text_format("%s looked for the path in %s, and it is not there", who, names);
    return text_format("%s does not accept the value of %s", who, names);
}

/* To unset a variable in the shell does nothing if the job then sets it itself. */
static void cure_advise(struct finding *finding, const struct examination *exam,
                        const struct setting_fault *fault)
{
    const char *name = fault->names.items[0];
    if (fault->file) {
        finding_advise(finding, text_format("Correct or remove %s in %s, line %lld.", name,
                                            wording_path(exam->process, fault->file),
                                            (long long)fault->line));
    } else if (fault->in_command) {
        finding_advise(
            finding,
            text_format("The job's own command sets %s. Correct or remove it there.", name));
    } else {
        struct fix fix = {.summary = fault->by_mode ? "Start the job without that setting:"
                                                    : "Correct that value, or start the job "
                                                      "without the setting:"};
        EACH (each, fault->names)
            *LIST_ADD(fix.steps) = step_set(*each, NULL);
        finding_wants(finding, (struct remedy){.fix = fix});
    }
}

static bool names_are_plain(const text_list *names)
{
    EACH (name, *names)
        if (!variable_has_plain_name(*name))
            return false;
    return names->count;
}

static void check(const struct examination *exam, finding_list *findings)
{
    open_conflict_list open = exam_open_conflicts(exam, CONFLICT_SETTING, CONFLICT_SETTING);
    EACH (each, open) {
        const struct setting_fault *fault = &each->conflict.setting;
        if (!names_are_plain(&fault->names))
            continue;
        struct finding *finding =
            findings_explain_conflict(findings, each, "%s", fault_describe(&each->conflict));
        finding->basis = BASIS_INFERRED;
        finding->key = fault->names.items[0];
        if (fault->value)
            finding_say(finding, "it holds", "%s", *fault->value ? fault->value : "nothing");
        cure_advise(finding, exam, fault);
    }
}

const struct rule rule_bad_setting = {
    .id = "bad-setting",
    .layer = LAYER_LIBRARIES,
    .with_or_without_gpu = true,
    .summary = "An environment variable has a value that a package cannot use, or lacks one",
    .explanation =
        "Packages read many environment variables, and their errors seldom say that a value came "
        "from one. Such a variable is often left from a notebook, a container or a line in "
        "~/.bashrc. cudatrace names one if the error turns down its value and the code that failed "
        "reads it, or if the error names the variable itself.\n"
        "Correct the value, or unset the variable. If it comes back in a new shell, remove it from "
        "the file that sets it.",
    .checks = {check},
};
