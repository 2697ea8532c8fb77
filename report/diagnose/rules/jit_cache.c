#include <inttypes.h>

#include "report/base/path.h"
#include "report/base/units.h"
#include "report/diagnose/rules/analysis/jit_forecast.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/caches/outlook.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/jit/gpu_state.h"

static bool may_not_fit(const struct cache_outlook *cache)
{
    return cache->fits == ANSWER_NO ||
           (cache->fits == ANSWER_UNKNOWN && cache->needed > cache->settings.least_limit);
}

/* The first fault hides the others. NULL for a cache that does its job. */
static const char *fault_of(const struct cache_outlook *cache, double seconds)
{
    if (cache->settings.cache_off)
        return "the compile cache is off, so every run compiles again";
    if (cache->writable == ANSWER_NO)
        return "the compile cache cannot be written, so every run compiles again";
    if (cache->fits == ANSWER_NO)
        return "the compile cache is too small, so every run compiles again";
    if (may_not_fit(cache))
        return "the compile cache may be too small to spare the next run";
    if (cache->kept != ANSWER_NO || seconds < STALL_SECONDS)
        return NULL;
    return cache->storage == STORAGE_MEMORY
               ? "the compile cache is in memory, and is lost at a restart"
               : "the compile cache is inside the container, and is lost with it";
}

/* With several faults, no one setting is a cure by itself, so all go into one fix. */
static void part_add(struct fix *fix, const char *summary, const char *name, const char *value)
{
    fix->summary = fix->summary
                       ? text_replace(text_format("%s %s", fix->summary, summary), ":", ".")
                       : summary;
    fix->partial |= !name;
    if (name)
        *LIST_ADD(fix->steps) = step_set(name, value);
}

static void limit_add(struct fix *fix, struct finding *finding, const struct cache_outlook *cache)
{
    if (settings_get(&process_driver_environment(cache->process)->variables, "CUDA_CACHE_MAX_SIZE"))
        finding_say(finding, "",
                    "CUDA_CACHE_MAX_SIZE is set, but the driver reads CUDA_CACHE_MAXSIZE.");
    if (cache->needed > (int64_t)JIT_CACHE_LARGEST ||
        cache->advised_limit <= cache->settings.least_limit)
        part_add(fix, "The driver allows no cache that large, so only a build for this GPU helps.",
                 NULL, NULL);
    else
        part_add(fix, "Raise the limit; then only the next run compiles:", "CUDA_CACHE_MAXSIZE",
                 text_format("%" PRId64, cache->advised_limit));
}

static void advise(struct finding *finding, const struct cache_outlook *cache, double seconds)
{
    const char *folder = process_driver_environment(cache->process)->cwd;
    struct fix fix = {.saves = seconds};
    if (cache->settings.cache_off)
        part_add(&fix, "Turn the cache on:", "CUDA_CACHE_DISABLE", NULL);
    if (cache->writable == ANSWER_NO && folder)
        part_add(&fix, "Put it in a folder that you can write to:", "CUDA_CACHE_PATH",
                 path_join(folder, ".cuda-cache"));
    else if (cache->writable == ANSWER_NO || cache->kept == ANSWER_NO)
        part_add(&fix,
                 "Set CUDA_CACHE_PATH to a writable folder that lasts (in a container, a "
                 "mounted volume).",
                 NULL, NULL);
    if (may_not_fit(cache))
        limit_add(&fix, finding, cache);
    finding_wants(finding, (struct remedy){.fix = fix});
}

static void judge(finding_list *findings, const struct cache_outlook *cache, double seconds,
                  bool predicted)
{
    const char *fault = fault_of(cache, seconds);
    if (!fault)
        return;
    bool plain = cache->settings.cache_off || cache->writable == ANSWER_NO;
    bool costly = seconds >= NOTABLE_SECONDS &&
                  (plain || may_not_fit(cache) || cache->storage == STORAGE_CONTAINER);
    struct finding *finding = findings_add(findings, costly ? SEVERITY_WARNING : SEVERITY_NOTE,
                                           predicted ? BASIS_PREDICTED
                                           : plain   ? BASIS_MEASURED
                                                     : BASIS_INFERRED,
                                           "%s", fault);
    finding->whole_job = true;
    finding->key = "the driver's";
    if (cache->settings.cache_off)
        finding_say(finding, "setting", "CUDA_CACHE_DISABLE is set");
    else if (cache->settings.cache_path)
        finding_say(finding, "place", "%s",
                    wording_path(cache->process, cache->settings.cache_path));
    if (cache->writable == ANSWER_NO && cache->refusal)
        finding_say(finding, "cause", "%s", cache->refusal);
    if (may_not_fit(cache)) {
        finding_say(finding, "limit", "%s", cache_outlook_limit(cache));
        finding_say(finding, "needs", "about %s", units_bytes((uint64_t)cache->needed));
    }
    advise(finding, cache, seconds);
}

static void check(const struct examination *exam, finding_list *findings)
{
    if (exam->jit->heaviest && exam_holds(exam, exam->jit->heaviest))
        judge(findings, exam->cache, exam->jit->driver.seconds, false);
    struct jit_forecast forecast = jit_forecast_make(exam);
    if (forecast.cost.likely_seconds < NOTABLE_SECONDS)
        return;
    struct cache_outlook cache =
        cache_outlook_predict(exam->process, forecast.ptx_bytes, forecast.modules);
    judge(findings, &cache, forecast.cost.likely_seconds, true);
}

const struct rule rule_jit_cache = {
    .id = "jit-cache",
    .layer = LAYER_CODE,
    .consequence = CONSEQUENCE_SLOW,
    .summary = "A compile cache is off, too small, unwritable or not kept",
    .explanation =
        "The driver keeps what it compiles in ~/.nv/ComputeCache, or in CUDA_CACHE_PATH, so a "
        "stall "
        "should happen once. It happens on every run if CUDA_CACHE_DISABLE is set, if the folder "
        "cannot be written or is lost with its container, or if the code does not fit.\n"
        "The limit is CUDA_CACHE_MAXSIZE, in bytes: 256 MiB by default in older drivers, 1 GiB in "
        "newer ones, and 4 GiB at most. Raising it helps only where the cache is on, writable and "
        "kept. A driver update makes the cache useless once. Where nothing is compiled the cache "
        "does not matter, and is not reported.\n"
        "Triton, torch.compile, XLA and the other compilers each have a cache and variables of "
        "their own. JAX has none until it is given one, and torch.compile keeps its own in /tmp. "
        "Several of them end the job if they cannot write to it.",
    .checks = {check, check_compiler_caches},
};
