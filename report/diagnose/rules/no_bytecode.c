#include <string.h>

#include "report/base/path.h"
#include "report/base/units.h"
#include "report/diagnose/rules/analysis/jit_forecast.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/caches/bytecode.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"

/* What will not happen again has to have cost more to be worth a word. */
enum { ONCE_SECONDS = 3, MOST_ROWS = 4 };

static const char *headline_of(const struct bytecode_verdict *verdict, bool predicted)
{
    const char *time = units_duration(verdict->seconds);
    if (verdict->fault == BYTECODE_ONCE)
        return text_format(predicted ? "Python has no bytecode yet, so the first start will spend "
                                       "about %s compiling modules"
                                     : "Python had no bytecode, so this start spent %s compiling "
                                       "modules; the next one will not",
                           time);
    return text_format("Python has no bytecode and %s, so %s spends %s%s compiling modules",
                       verdict->fault == BYTECODE_LOST         ? "what it writes is lost"
                       : verdict->fault == BYTECODE_UNWRITABLE ? "cannot write any"
                                                               : "writes none",
                       verdict->fault == BYTECODE_LOST ? "each new container" : "every start",
                       predicted ? "about " : "", time);
}

static void evidence_add(struct finding *finding, const struct bytecode_verdict *verdict)
{
    const struct bytecode_use *worst = verdict->worst;
    for (size_t i = 0; i < verdict->roots.count && i < MOST_ROWS; i++)
        finding_say(finding, "modules", "%s",
                    wording_path(verdict->process, verdict->roots.items[i]));
    if (verdict->packages.count)
        finding_say(finding, "packages", "%s", texts_join_prose(&verdict->packages));
    if (worst->prefix)
        finding_say(finding, "setting", BYTECODE_PREFIX_VARIABLE " has Python look only in %s",
                    wording_path(verdict->process, worst->prefix));
    if (verdict->optimize)
        finding_say(finding, "setting", "python -O uses none of the usual bytecode");
    if (verdict->fault > BYTECODE_LOST && (worst->turned_off || verdict->off_by_option))
        finding_say(finding, "setting", "%s",
                    worst->turned_off ? BYTECODE_OFF_VARIABLE " is set" : "python -B");
    else if (verdict->fault == BYTECODE_OFF)
        finding_say(finding, "cause", "unknown; the program may set sys.dont_write_bytecode");
    if (verdict->fault == BYTECODE_UNWRITABLE)
        finding_say(finding, "cause", "%s", worst->refusal);
}

static struct step compile_step(const struct bytecode_verdict *verdict)
{
    const struct python *python = facts_python(verdict->process->facts, verdict->worst->root);
    struct step step =
        step_compile(python, verdict->process->exe, verdict->optimize, false, verdict->roots);
    if (verdict->worst->prefix && verdict->fault != BYTECODE_UNWRITABLE)
        *LIST_ADD(step.variables) =
            (struct setting){BYTECODE_PREFIX_VARIABLE, verdict->worst->prefix};
    return step;
}

static void cure_add(struct finding *finding, const struct bytecode_verdict *verdict,
                     const char *summary, struct step step)
{
    finding_advise_step(finding, summary, step);
    finding_saves(finding, verdict->seconds);
}

static void elsewhere_advise(struct finding *finding, const struct bytecode_verdict *verdict)
{
    const struct bytecode_use *worst = verdict->worst;
    if (!worst->spare || verdict->off_by_option)
        return;
    struct fix fix =
        fix_of_step("Have Python keep it in a folder of yours. The next start fills that:",
                    step_set(BYTECODE_PREFIX_VARIABLE, path_join(worst->spare, "python")));
    if (worst->turned_off)
        *LIST_ADD(fix.steps) = step_set(BYTECODE_OFF_VARIABLE, NULL);
    finding_wants(finding, (struct remedy){.fix = fix, .saves = verdict->seconds});
}

static bool is_by_uv(const struct bytecode_verdict *verdict)
{
    const struct python *python = facts_python(verdict->process->facts, verdict->worst->root);
    if (python)
        EACH (package, python->packages)
            if (text_equal(package->installer, "uv"))
                return true;
    return python && text_starts(python->manager, "uv");
}

static void advise(struct finding *finding, const struct examination *exam,
                   const struct bytecode_verdict *verdict)
{
    const char *how = "Compile them all now, which may take some minutes:";
    if (verdict->fault == BYTECODE_UNWRITABLE) {
        elsewhere_advise(finding, verdict);
        how = "Have whoever owns those folders, or builds the image, run this there:";
    } else if (verdict->in_container) {
        how = "Compile them all. For that to last, put this in a RUN line of the image:";
    } else if (verdict->fault == BYTECODE_ONCE && !exam->predicted) {
        how = "Nothing is needed here. Where the environment is made anew for each job, run this "
              "after installing:";
    }
    if (verdict->fault != BYTECODE_UNWRITABLE || !verdict->worst->prefix)
        cure_add(finding, verdict, how, compile_step(verdict));
    if (verdict->fault == BYTECODE_OFF && verdict->worst->turned_off && !verdict->off_by_option)
        cure_add(finding, verdict, "Let Python keep what the next start compiles:",
                 step_set(BYTECODE_OFF_VARIABLE, NULL));
    finding_advise_otherwise(finding, "Set " BYTECODE_PREFIX_VARIABLE " to a folder that can be "
                                      "written, and that lasts.");
    if (is_by_uv(verdict) && !verdict->worst->prefix)
        finding_say(finding, "", "uv installs no bytecode unless UV_COMPILE_BYTECODE=1 is set.");
}

static void check(const struct examination *exam, finding_list *findings)
{
    /* It is about the whole job. But doctor judges each stack by its own examination. */
    if (!exam->predicted && exam->cohort != exam->cohorts->items)
        return;
    struct bytecode_verdict verdict = bytecode_verdict_make(exam->trace);
    bool recurs = verdict.fault != BYTECODE_ONCE;
    if (verdict.seconds < (recurs ? NOTABLE_SECONDS : ONCE_SECONDS))
        return;
    struct finding *finding = findings_add(
        findings, recurs && verdict.seconds >= STALL_SECONDS ? SEVERITY_WARNING : SEVERITY_NOTE,
        BASIS_MEASURED, "%s", headline_of(&verdict, exam->predicted));
    finding->whole_job = true;
    finding->key = "all";
    evidence_add(finding, &verdict);
    advise(finding, exam, &verdict);
}

const struct rule rule_no_bytecode = {
    .id = "no-bytecode",
    .layer = LAYER_CODE,
    .consequence = CONSEQUENCE_SLOW,
    .summary = "Python compiles its modules anew, for want of bytecode",
    .explanation =
        "Python compiles each module that it imports, and keeps the result in a __pycache__ folder "
        "beside it. pip does that when it installs, and uv does not. Without it, a large import "
        "such as vLLM's takes about twice as long.\n"
        "That happens once where Python may write. It happens at every start if the folder is "
        "read-only, or if PYTHONDONTWRITEBYTECODE is set, as many images do, and in each new "
        "container of an image that was built without it. Bytecode is also ignored once its "
        "source's time has changed.\n"
        "Compile the modules when you install them, or give Python a folder of its own with "
        "PYTHONPYCACHEPREFIX. This is a note from one second, or from three if it will not happen "
        "again, and a warning from five if it will.",
    .checks = {check},
};
