#include "report/base/units.h"
#include "report/diagnose/rules/analysis/sources.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/knowledge/phases.h"

static const double least_seconds = 5;

/* vLLM's options are those of its release 0.35. */
static const struct cure {
    const char *phase, *package; /* that does it */
    const char *summary, *options;
    double share; /* of the phase, that it should save; 0 where no figure is known */
} cures[] = {
    /* In published timings, a quarter of the sizes took a little over a quarter of the time. */
    {PHASE_CAPTURE, "vllm",
     "Capture graphs only for batches of up to 128, where larger ones are rare. Add:",
     "--max-cudagraph-capture-size 128", 0.7},
    {PHASE_CAPTURE, "vllm",
     "For a test, where speed after the start does not matter, add:", "--enforce-eager", 1},
    {PHASE_CAPTURE, "sglang",
     "For a test, where speed after the start does not matter, add:", "--disable-cuda-graph", 1},
    {PHASE_TUNING, "vllm", "Where slower kernels will do, leave FlashInfer's tuning out. Add:",
     "--no-enable-flashinfer-autotune", 1},
    {PHASE_PROFILING, "vllm",
     "Give vLLM the size that its log suggests, as --kv-cache-memory-bytes. It then only runs the "
     "model once, and does not measure.",
     NULL, 0},
};

static bool is_done_by(const struct trace *trace, const char *phase, const char *package)
{
    EACH (watch, trace->watches)
        EACH (watched, (*watch)->processes)
            EACH (stretch, (*watched)->stretches)
                if (stretch->activity == ACTIVITY_WARM_UP && text_equal(stretch->what, phase))
                    EACH (function, stretch->path)
                        if (text_equal((*function)->package, package))
                            return true;
    return false;
}

static struct finding *finding_start(finding_list *findings, const struct profile_row *row)
{
    struct finding *finding = findings_add(findings, SEVERITY_NOTE, BASIS_MEASURED, "%s took %s",
                                           row->what, units_duration(row->seconds));
    finding->whole_job = true;
    finding->key = row->what;
    finding_say(finding, "", "This is not compiling, so a compiler's cache does not shorten it.");
    return finding;
}

/* Without a cure, the profile has said all that there is to say. */
static void phase_explain(const struct examination *exam, finding_list *findings,
                          const struct profile_row *row)
{
    struct finding *finding = NULL;
    for (const struct cure *cure = cures; cure < cures + COUNT(cures); cure++) {
        if (!text_equal(cure->phase, row->what) ||
            !is_done_by(exam->trace, cure->phase, cure->package))
            continue;
        finding = finding ? finding : finding_start(findings, row);
        finding_wants(finding, (struct remedy){.fix = {cure->summary,
                                                       .options = texts_split(cure->options, " "),
                                                       .saves = row->seconds * cure->share}});
    }
}

static void check(const struct examination *exam, finding_list *findings)
{
    if (!exam_judges_profile(exam))
        return;
    EACH (row, exam->profile->rows)
        if ((*row)->activity == ACTIVITY_WARM_UP && (*row)->seconds >= least_seconds)
            phase_explain(exam, findings, *row);
}

const struct rule rule_slow_warm_up = {
    .id = "slow-warm-up",
    .layer = LAYER_CODE,
    .consequence = CONSEQUENCE_SLOW,
    .summary = "Graph capture, tuning or memory profiling took long",
    .explanation =
        "Before it takes requests, a server runs its model to measure its memory, tries kernels to "
        "find the fastest, and records a CUDA graph for each size of batch. That makes it faster "
        "afterwards, so each cure trades some of that speed for a quicker start.\n"
        "These phases are known from the servers' source, and have not yet been seen on a GPU.",
    .checks = {check},
};
