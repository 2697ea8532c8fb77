#include <string.h>

#include "report/base/units.h"
#include "report/diagnose/rules/analysis/jit_forecast.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"

/* Training and evaluation, each first with fixed sizes, make a few compiles of any function. */
enum { LEAST_COMPILES = 5, LEAST_SECONDS = 2, MOST_ROWS = 4 };

struct repeat {
    const struct recompile *seen;
    const struct watched *watched;
};
typedef LIST(struct repeat) repeat_list;

static int longest_first(const void *left, const void *right)
{
    const struct repeat *a = left, *b = right;
    return (a->seen->ns < b->seen->ns) - (a->seen->ns > b->seen->ns);
}

static repeat_list repeats_find(const struct trace *trace, const struct compiler *compiler)
{
    repeat_list repeats = {0};
    EACH (watch, trace->watches)
        EACH (each, (*watch)->processes)
            EACH (seen, (*each)->recompiles)
                if (seen->compiles >= LEAST_COMPILES && text_equal(seen->compiler, compiler->name))
                    *LIST_ADD(repeats) = (struct repeat){seen, *each};
    LIST_SORT(repeats, longest_first);
    return repeats;
}

static const char *place_of(const struct recompile *seen, const struct process *process)
{
    if (seen->file)
        return text_format("in %s", wording_path(process, seen->file));
    return seen->caller && seen->caller_file ? text_format("called by %s in %s", seen->caller,
                                                           wording_path(process, seen->caller_file))
                                             : "";
}

/* Every rank does the same, so the process with the worst function stands for all. */
static void compiler_check(const struct examination *exam, const struct compiler *compiler,
                           finding_list *findings)
{
    repeat_list repeats = repeats_find(exam->trace, compiler);
    const struct repeat *worst = repeats.items;
    const struct process *process = worst ? trace_process_of(exam->trace, worst->watched) : NULL;
    if (!process || units_seconds(worst->seen->ns) < LEAST_SECONDS)
        return;
    double seconds = units_seconds(worst->seen->ns);
    struct finding *finding = findings_add(
        findings, seconds >= STALL_SECONDS ? SEVERITY_WARNING : SEVERITY_NOTE, BASIS_MEASURED,
        "%s compiled the function %s at least %lld times, and the repeats took %s",
        compiler_title(compiler->name), worst->seen->function, (long long)worst->seen->compiles,
        units_duration(seconds));
    finding->whole_job = true;
    finding->key = compiler->name;
    EACH (each, repeats)
        if (each->watched == worst->watched && finding->evidence.count < MOST_ROWS)
            finding_say(finding, "function", "%s" TEXT_CELL "%lld times" TEXT_CELL "%s",
                        each->seen->function, (long long)each->seen->compiles,
                        place_of(each->seen, process));
    finding_advise(finding, compiler->repeats.cure);
    finding_saves(finding, seconds);
    const char *explainer = compiler->repeats.explainer;
    finding_advise_step(finding, "Have the next run print the reason for each compile:",
                        step_set(text_between(explainer, "", "="), strchr(explainer, '=') + 1));
    finding->remedies.items[finding->remedies.count - 1]->fix.partial = true;
}

static void check(const struct examination *exam, finding_list *findings)
{
    bool is_first = exam->cohort == exam->cohorts->items;
    for (size_t i = 0; is_first && i < compiler_count; i++)
        if (compilers[i].repeats.cure)
            compiler_check(exam, &compilers[i], findings);
}

const struct rule rule_recompiled = {
    .id = "recompiled",
    .layer = LAYER_CODE,
    .consequence = CONSEQUENCE_SLOW,
    .summary = "One function is compiled again and again",
    .explanation =
        "torch.compile and JAX compile a function for the shapes, types and plain Python values "
        "that it is called with, and again whenever one of those is new. JAX also compiles again "
        "for each new function object, as when jax.jit is called in a loop. A cache on disk helps "
        "only when the very same calls come back in a later run.\n"
        "The count is of the compiles that the watcher saw, so it may be too low. torch.compile "
        "gives up after eight, and runs the function uncompiled from then on.\n"
        "This is a note from five compiles and two seconds, and a warning from five seconds.",
    .checks = {check},
};
