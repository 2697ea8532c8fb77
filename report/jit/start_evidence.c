#include "report/jit/start_evidence.h"

#include "report/base/text.h"
#include "report/jit/gpu_state.h"
#include "tracer/gpu/catalog.h"

/* A healthy start takes some tenths of a second, so more is asked where the signs are weak. */
static const double least_cpu = 0.1, least_doubtful_cpu = 2;

static enum cache_change cache_change_of(const struct process *process, bool cache_off)
{
    const struct cache_size *before = process_cache_size(process, "before");
    const struct cache_size *after = process_cache_size(process, "after");
    if (cache_off || !before || !after || before->bytes < 0 || after->bytes < 0)
        return CACHE_CHANGE_UNKNOWN;
    if (before->bytes != after->bytes)
        return CACHE_CHANGED;
    return before->bytes > 0 || before->writable > 0 ? CACHE_UNCHANGED : CACHE_CHANGE_UNKNOWN;
}

static bool is_outdated(const struct library_code *code, const struct jit_settings *settings)
{
    return code_ptx_bytes(code, settings) > 0 &&
           (settings->forced_by || !code_is_mostly_native(code));
}

struct start_evidence start_evidence_of(const struct process *process)
{
    struct start_evidence evidence = {.process = process,
                                      .settings = process_jit_settings(process)};
    evidence.cache = cache_change_of(process, evidence.settings.cache_off);
    code_list code = process_code(process);
    evidence.code_known = code.count > 0;
    EACH (each, code) {
        const struct library *library = catalog_find((*each)->path);
        if (is_outdated(*each, &evidence.settings) && !(library && library->use == USE_SELDOM))
            evidence.outdated_ptx = true;
        else if (code_ptx_bytes(*each, &evidence.settings) > 0)
            evidence.stray_ptx = true;
    }
    memory_free(code.items);
    EACH (call, process->calls)
        evidence.loads_seen |= text_starts(call->function, "cuLibraryLoad");
    return evidence;
}

/* Under lazy loading a new context loads no code, and any other call only that of its owner. The
 * owner may still have an old runtime, which loads all of it at once and by no public call. */
static bool lazy_call_has_ptx(const struct start_evidence *evidence, const struct call *call)
{
    if (call->kind == CALL_CONTEXT || evidence->loads_seen)
        return false;
    const struct library_code *own =
        process_code_of(evidence->process, process_real_path(evidence->process, call->owner));
    return own ? is_outdated(own, &evidence->settings)
               : evidence->outdated_ptx || !evidence->code_known;
}

bool start_compiled(const struct start_evidence *evidence, const struct call *call,
                    double cpu_seconds)
{
    if (cpu_seconds < least_cpu)
        return false;
    bool lazy = evidence->settings.lazy, unchanged = evidence->cache == CACHE_UNCHANGED;
    if (lazy && !lazy_call_has_ptx(evidence, call))
        return false;
    if (!evidence->code_known)
        return cpu_seconds >= least_doubtful_cpu &&
               (call->kind == CALL_CONTEXT ? evidence->cache == CACHE_CHANGED : !unchanged);
    /* A cache stays as it is, too, when the result is larger than its limit. */
    if (unchanged)
        return evidence->outdated_ptx && cpu_seconds >= least_doubtful_cpu;
    return lazy || evidence->outdated_ptx || evidence->stray_ptx;
}
