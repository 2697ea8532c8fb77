#include "report/diagnose/rules/caches/outlook.h"

#include <linux/magic.h>
#include <math.h>

#include "report/base/text.h"
#include "report/base/units.h"
#include "report/jit/gpu_state.h"
#include "report/knowledge/jit_cost.h"

/* Even the smallest module compiles to some kilobytes. */
enum { BYTES_PER_MODULE = 4000 };

/* The job's own view comes first: it may have had another user, or other mounts. */
static void place_read(struct cache_outlook *outlook, const struct cache_size *seen)
{
    const struct process *process = outlook->process;
    const struct facts *facts = process->facts;
    const struct cache_folder *folder =
        facts ? jit_facts_cache(&facts->jit, outlook->settings.cache_path) : NULL;
    if (folder && (folder->uid == process->uid || process->uid == NOT_KNOWN)) {
        outlook->writable = folder->refusal ? ANSWER_NO : ANSWER_YES;
        outlook->refusal = folder->refusal;
    }
    if (seen && seen->writable != NOT_KNOWN && !(seen->writable && outlook->refusal))
        outlook->writable = seen->writable ? ANSWER_YES : ANSWER_NO;

    int64_t system = seen ? seen->file_system : 0;
    if (system == TMPFS_MAGIC || system == RAMFS_MAGIC)
        outlook->storage = STORAGE_MEMORY;
    else if (system == OVERLAYFS_SUPER_MAGIC)
        outlook->storage = STORAGE_CONTAINER;
    else if (!system && folder)
        outlook->storage = folder->storage;
    if (system || folder)
        outlook->kept = outlook->storage == STORAGE_LASTING ? ANSWER_YES : ANSWER_NO;

    outlook->bytes_before = seen ? seen->bytes : NOT_KNOWN;
    if (!seen && folder && !process->calls.count)
        outlook->bytes_before = folder->bytes;
}

static void conclude(struct cache_outlook *outlook)
{
    uint64_t enough = (uint64_t)outlook->needed;
    if (outlook->fits == ANSWER_NO && outlook->needed < outlook->settings.most_limit)
        enough = (uint64_t)outlook->settings.most_limit;
    outlook->advised_limit = (int64_t)jit_cost_cache_limit(enough);
    if (outlook->settings.cache_off || outlook->writable == ANSWER_NO || outlook->fits == ANSWER_NO)
        outlook->stalls_again = ANSWER_YES;
    else if (outlook->writable == ANSWER_YES && outlook->fits == ANSWER_YES &&
             outlook->kept == ANSWER_YES)
        outlook->stalls_again = ANSWER_NO;
    else
        outlook->stalls_again = ANSWER_UNKNOWN;
}

struct cache_outlook cache_outlook_predict(const struct process *process, double ptx_bytes,
                                           double modules)
{
    static const double largest = 1e15;
    struct cache_outlook outlook = {process, process_jit_settings(process),
                                    .bytes_after = NOT_KNOWN};
    place_read(&outlook, process_cache_size(process, "before"));
    uint64_t output = jit_cost_estimate((uint64_t)fmin(fmax(ptx_bytes, 0), largest), 0).cache_bytes;
    outlook.needed = (int64_t)fmin((double)output + fmax(modules, 0) * BYTES_PER_MODULE, largest);
    if (outlook.needed <= outlook.settings.least_limit)
        outlook.fits = ANSWER_YES;
    if (outlook.needed > outlook.settings.most_limit)
        outlook.fits = ANSWER_NO;
    conclude(&outlook);
    return outlook;
}

/* From the modules where the trace names them, else from the libraries, else from the time. A run
 * that was cut short would have gone on to the rest of its libraries. */
static double ptx_bytes_of(const struct jit_time *own, const struct jit_settings *settings)
{
    double of_modules = 0, of_culprits = 0, of_all = 0;
    EACH (group, own->modules.groups)
        of_modules += (*group)->outcome == MODULE_COMPILED || (*group)->outcome == MODULE_CACHED
                          ? (*group)->ptx_bytes
                          : 0;
    code_list code = process_code(own->heaviest);
    EACH (each, code) {
        of_all += (double)code_ptx_bytes(*each, settings);
        EACH (share, own->by_client)
            if (!(*share)->compiler && text_equal((*share)->path, (*each)->path))
                of_culprits += (double)code_ptx_bytes(*each, settings);
    }
    double of_time = own->driver.seconds / jit_cost_estimate(1, 0).likely_seconds;
    double compiled = of_modules ? of_modules : of_culprits ? of_culprits : of_time;
    return own->unfinished.count ? fmax(compiled, of_all) : compiled;
}

/* What the cache was seen to do counts for more than an estimate. */
static void growth_weigh(struct cache_outlook *outlook, const struct jit_time *own)
{
    const struct cache_size *before = process_cache_size(outlook->process, "before");
    const struct cache_size *after = process_cache_size(outlook->process, "after");
    outlook->bytes_after = after ? after->bytes : NOT_KNOWN;
    if (outlook->bytes_before < 0 || outlook->bytes_after < 0 || outlook->settings.cache_off ||
        outlook->writable == ANSWER_NO)
        return;
    int64_t growth = after->bytes - before->bytes, limit = outlook->settings.least_limit;
    bool counted = !own->by_method[METHOD_START].compiles;
    if (growth > 0 && counted && after->files - before->files >= own->driver.compiles) {
        outlook->needed = growth;
        outlook->fits = outlook->writable = ANSWER_YES;
    } else if (growth >= limit - limit / 10) {
        outlook->needed = growth > outlook->needed ? growth : outlook->needed;
        outlook->fits = limit == outlook->settings.most_limit ? ANSWER_NO : outlook->fits;
    } else if (growth == 0 && outlook->fits == ANSWER_YES && after->bytes < limit / 2) {
        outlook->fits = ANSWER_UNKNOWN; /* it had room, and stored nothing */
    }
}

const struct cache_outlook *cache_outlook_measure(const struct jit_time *time)
{
    const struct process *process = time->heaviest ? time->heaviest : time->modules.cache_user;
    if (!process)
        return NULL;
    struct cache_outlook *outlook = NEW(struct cache_outlook);
    if (!time->heaviest) {
        *outlook = cache_outlook_predict(process, 0, 0);
        const struct cache_size *after = process_cache_size(process, "after");
        outlook->bytes_after = after ? after->bytes : NOT_KNOWN;
        outlook->stalls_again = outlook->kept == ANSWER_YES ? ANSWER_NO : ANSWER_UNKNOWN;
        return outlook;
    }
    const struct jit_time *own = jit_time_of(process);
    struct jit_settings settings = process_jit_settings(process);
    *outlook =
        cache_outlook_predict(process, ptx_bytes_of(own, &settings), (double)own->driver.compiles);
    growth_weigh(outlook, own);
    conclude(outlook);
    /* What was never compiled is still to come. */
    EACH (call, own->unfinished)
        if (call->method && !process->running)
            outlook->stalls_again = ANSWER_YES;
    return outlook;
}

const char *cache_outlook_limit(const struct cache_outlook *outlook)
{
    const struct jit_settings *settings = &outlook->settings;
    const char *most = units_bytes((uint64_t)settings->most_limit);
    if (settings->least_limit != settings->most_limit)
        return text_format("%s or %s (the default depends on the driver)",
                           units_bytes((uint64_t)settings->least_limit), most);
    return text_format("%s (%s)", most, settings->limit_set ? "CUDA_CACHE_MAXSIZE" : "the default");
}
