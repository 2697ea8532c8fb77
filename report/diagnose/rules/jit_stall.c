#include "report/base/units.h"
#include "report/diagnose/rules/analysis/jit_forecast.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/caches.h"
#include "report/diagnose/rules/wording/jit.h"
#include "report/diagnose/rules/wording/watch.h"
#include "report/jit/gpu_state.h"
#include "report/knowledge/compilers.h"
#include "report/knowledge/gpus.h"

enum { MOST_ROWS = 8, HEADLINE_PART = 10, CULPRIT_PART = 50, FORECAST_PART = 1000 };

/* No other build would be better. */
static void advise_on_stray_modules(struct finding *finding, const struct examination *exam)
{
    finding_say(finding, "", "The build is for this GPU, but has some of its modules as PTX only.");
    if (process_jit_settings(exam->process).eager)
        finding_advise_step(finding, "Have only the modules in use compiled:",
                            step_set("CUDA_MODULE_LOADING", "LAZY"));
    else if (exam->cache && exam->cache->stalls_again == ANSWER_NO)
        finding_advise(finding, "Nothing is needed: the driver's cache is kept, and now has them.");
    else
        finding_advise(finding,
                       "Keep the driver's cache between runs: they are then compiled once.");
}

static void advise_driver_work(struct finding *finding, const struct examination *exam,
                               const text_list *paths)
{
    const char *forced_by = process_jit_settings(exam->process).forced_by;
    const struct gpu_generation *generation =
        gpu_generation_find((unsigned)process_gpu(exam->process).sm);
    if (forced_by) {
        finding_advise(finding, text_format("%s causes this: see forced-jit.", forced_by));
        return;
    }
    text_list outdated = {0};
    EACH (path, *paths)
        if (!code_is_mostly_native(process_code_of(exam->process, *path)))
            texts_add(&outdated, *path);
    if (paths->count && !outdated.count) {
        advise_on_stray_modules(finding, exam);
        return;
    }
    if (generation)
        finding_say(finding, "", "CUDA %s is the first that builds machine code for sm_%u.",
                    generation->first_toolkit, generation->sm);
    finding_wants(finding, (struct remedy){REMEDY_GPU_CODE, .names = outdated});
}

/* Machine code for the GPU spares all of the driver's time. Advice on a setting may not. */
static void driver_work_estimate(struct finding *finding, double seconds)
{
    EACH (remedy, finding->remedies)
        if ((*remedy)->kind == REMEDY_GPU_CODE)
            (*remedy)->saves = seconds;
}

/* Slivers are in the table, and are no culprits. */
static void culprits_advise(struct finding *finding, const struct examination *exam)
{
    const struct jit_time *time = exam->jit;
    double least = time->all.seconds / CULPRIT_PART;
    text_list compiled = {0}, culprits = {0};
    EACH (share, time->by_library)
        if ((*share)->seconds >= least && texts_add_once(&finding->libraries, (*share)->path) &&
            !(*share)->compiler)
            texts_add(&compiled, (*share)->path);
    bool driver_advised = time->driver.seconds < least;
    EACH (share, time->by_culprit) {
        const char *compiler = (*share)->compiler;
        /* The larger cause gets the first fix. */
        if (!compiler && !driver_advised && !culprits.count) {
            advise_driver_work(finding, exam, &compiled);
            driver_advised = true;
        }
        bool nothing_yet = !finding->remedies.count && !culprits.count;
        if (compiler && !(*share)->warm && ((*share)->seconds >= least || nothing_yet))
            texts_add_once(&culprits, compiler);
    }
    EACH (name, culprits) {
        const struct cache_verdict *verdict = cache_verdict_find(&exam->caches, *name);
        if (verdict)
            finding_say(finding, "cache", "%s", wording_cache_row(verdict));
        if (verdict && verdict->miss)
            finding_say_miss(finding, verdict);
    }
    finding_wants(finding, (struct remedy){REMEDY_COMPILERS, .names = culprits});
    if (!driver_advised)
        advise_driver_work(finding, exam, &compiled);
}

/* A compile that was under way when the job was last seen. */
struct open_compile {
    const struct process *process; /* NULL if there is none */
    const struct jit_call *call;   /* NULL if only the watcher saw it */
    const char *name;
    double seconds;
    bool running;
};

static struct open_compile open_compile_find(const struct examination *exam)
{
    const struct jit_call *call = NULL;
    EACH (each, exam->jit->unfinished)
        if (each->method && (!call || each->seconds > call->seconds))
            call = each;
    const struct jit_open_span *sampled = &exam->jit->open_span;
    if (sampled->span && (!call || call->call->kind == CALL_COMPILER)) {
        bool running = trace_watch_is_live(exam->trace, sampled->watched->watch);
        if (running || ending_failed(trace_ending(exam->trace)))
            return (struct open_compile){trace_process_of(exam->trace, sampled->watched), NULL,
                                         compiler_title(sampled->span->compiler),
                                         units_seconds(sampled->span->ns), running};
    }
    return call ? (struct open_compile){call->process, call, wording_jit_call(call), call->seconds,
                                        call->process->running}
                : (struct open_compile){0};
}

/* Only those that Python drives are worth a headline; ptxas tells the user little. */
static const char *compiled_what(const struct examination *exam)
{
    text_list names = {0};
    EACH (share, exam->jit->by_culprit) {
        const struct compiler *compiler = compiler_find((*share)->compiler);
        if ((*share)->seconds < exam->jit->all.seconds / HEADLINE_PART && names.count)
            break;
        if (!compiler || !compiler->entries)
            return exam->jit->by_compiler.items[0]->compiler
                       ? "GPU code"
                       : text_format("code for %s", wording_gpu(exam->process));
        texts_add(&names, compiler_title(compiler->name));
    }
    return text_format("with %s", texts_join_prose(&names));
}

static const char *headline_of(const struct examination *exam, const struct open_compile *open)
{
    const struct jit_time *time = exam->jit;
    const char *duration = units_duration(time->all.seconds), *what = compiled_what(exam);
    if (!open->process)
        return text_format("%s went into compiling %s", duration, what);
    if (open->running)
        return text_format("the job is compiling %s, %s %s", what, duration,
                           exam->profile && exam->profile->attached ? "while it was watched"
                                                                    : "so far");
    return text_format("%s while compiling %s, after %s",
                       open->process->facts ? "the job ended" : "the trace ends", what,
                       time->all.seconds < NOTABLE_SECONDS && !open->process->ending.known
                           ? "an unknown time"
                           : text_format("at least %s", duration));
}

/* A job that is killed with no launcher to see it leaves no time. What it faced then decides. */
static bool is_stall(const struct examination *exam, const struct open_compile *open)
{
    if (exam->jit->cold.seconds >= STALL_SECONDS)
        return true;
    if (!open->call || open->running || open->process->ending.known)
        return false;
    int64_t ptx_bytes = process_ptx_bytes(open->process, open->call->owner);
    return jit_cost_estimate((uint64_t)ptx_bytes, 0).likely_seconds >= STALL_SECONDS;
}

static void late_compiles_say(struct finding *finding, const struct profile *profile)
{
    EACH (each, profile->rows) {
        const struct profile_row *row = *each;
        if (row->activity == ACTIVITY_COMPILE && row->late_seconds >= row->seconds / HEADLINE_PART)
            finding_say(finding, "late", "%s of %s came long after the start, from %s into the run",
                        units_duration(row->late_seconds), wording_profile_subject(row),
                        units_duration(row->late_at));
    }
}

static void check_measured(const struct examination *exam, finding_list *findings)
{
    const struct jit_time *time = exam->jit;
    if (!time->by_compiler.count ||
        !exam_holds(exam, time->heaviest ? time->heaviest : time->by_compiler.items[0]->process))
        return;
    struct open_compile open = open_compile_find(exam);
    if (!open.call && time->cold.seconds < NOTABLE_SECONDS)
        return;

    struct finding *finding = findings_add(
        findings, is_stall(exam, &open) ? SEVERITY_WARNING : SEVERITY_NOTE,
        time->all.inferred ? BASIS_INFERRED : BASIS_MEASURED, "%s", headline_of(exam, &open));
    finding->whole_job = true;
    finding->evidence = wording_jit_table(time, "spent");
    if (open.process)
        finding_say(finding, "inside", "%s, unfinished after %s", open.name,
                    units_duration(open.seconds));
    if (exam->profile)
        late_compiles_say(finding, exam->profile);
    finding_say(finding, "time", "%s", wording_timing_methods(time));
    culprits_advise(finding, exam);
    driver_work_estimate(finding, time->driver.seconds);
}

static void check_predicted(const struct examination *exam, finding_list *findings)
{
    struct jit_forecast forecast = jit_forecast_make(exam);
    if (forecast.cost.likely_seconds < NOTABLE_SECONDS)
        return;
    struct finding *finding = findings_add(
        findings, forecast.cost.likely_seconds >= STALL_SECONDS ? SEVERITY_WARNING : SEVERITY_NOTE,
        BASIS_PREDICTED, "compiling code for %s can take %s", wording_gpu(exam->process),
        jit_cost_range(forecast.cost));
    finding_say(finding, "cost",
                "code of" TEXT_CELL "built up to" TEXT_CELL "PTX" TEXT_CELL "time");
    while (forecast.rows.count > 1 &&
           (double)forecast.rows.items[forecast.rows.count - 1].ptx_bytes <
               forecast.ptx_bytes / FORECAST_PART)
        forecast.rows.count--;
    EACH (row, forecast.rows) {
        const struct library_code *code = row->code;
        texts_add(&finding->libraries, code->path);
        if (row < forecast.rows.items + MOST_ROWS)
            finding_say(finding, "cost", "%s" TEXT_CELL "%s" TEXT_CELL "%s" TEXT_CELL "%s",
                        wording_code_owner(exam->process, code->path),
                        code->newest_cubin ? text_format("sm_%d", (int)code->newest_cubin)
                                           : "PTX only",
                        units_bytes((uint64_t)row->ptx_bytes),
                        jit_cost_range(jit_cost_estimate((uint64_t)row->ptx_bytes,
                                                         (uint64_t)code->ptx_modules)));
    }
    if (forecast.rows.count > MOST_ROWS)
        finding_say(finding, "cost", "and %zu more" TEXT_CELL, forecast.rows.count - MOST_ROWS);
    finding_say(finding, "time",
                "estimated for all of it; a run pays for what it loads and the cache lacks");
    advise_driver_work(finding, exam, &finding->libraries);
}

const struct rule rule_jit_stall = {
    .id = "jit-stall",
    .layer = LAYER_CODE,
    .for_each_gpu = true,
    .consequence = CONSEQUENCE_SLOW,
    .summary = "Time went, or will go, into compiling GPU code",
    .explanation =
        "A library holds machine code for the GPUs of its day, and PTX, a portable form, for later "
        "ones. On a newer GPU the driver compiles that PTX when it is loaded, silently and on one "
        "core: about two seconds a megabyte, and cuDNN 7 alone has 555 MB. The cure is a build "
        "that "
        "has machine code for the GPU, which usually means a newer framework as well as a newer "
        "CUDA. 'cudatrace inspect' shows what a build holds.\n"
        "Frameworks also compile kernels of their own: Triton, torch.compile, XLA, FlashInfer and "
        "others, with NVRTC, ptxas or nvcc below them. That is by design, and the cure is to keep "
        "their caches between runs. Time in a compiler that found its work in its cache is shown "
        "in the profile, and raises no finding. Where a cache held earlier work and missed, the "
        "finding says which part of its key changed.\n"
        "This is a warning from five seconds and a note from one.",
    .checks = {check_measured, check_predicted, check_small_misses},
};
