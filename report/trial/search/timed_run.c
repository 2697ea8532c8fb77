#include "report/trial/search/timed_run.h"

#include <stdlib.h>
#include <unistd.h>

#include "report/base/path.h"
#include "report/trial/search/step_commands.h"
#include "tracer/format/run_folder.h"

bool timed_run_is_in_original(const struct bench *bench)
{
    bool writes_none = *text_or(getenv(BYTECODE_OFF_VARIABLE), "");
    EACH (site, bench->stock->python.sites)
        writes_none |= !getenv(BYTECODE_PREFIX_VARIABLE) && access(*site, W_OK) != 0;
    return writes_none && bench->sandbox.mirror.shares;
}

static bool is_of_bytecode(const char *name)
{
    return text_equal(name, BYTECODE_OFF_VARIABLE) || text_equal(name, BYTECODE_PREFIX_VARIABLE);
}

static bool names_cache_folder(const char *name)
{
    for (size_t i = 0; i < compiler_count; i++)
        if (text_equal(compiler_cache_variable(&compilers[i]), name))
            return true;
    return text_equal(name, "CUDA_CACHE_PATH");
}

bool timed_run_fills(const step_list *steps)
{
    EACH (step, *steps)
        if (is_of_bytecode(step->name) || text_has(step->name, "CACHE") ||
            text_has(step->name, "COMPILE") || names_cache_folder(step->name))
            return true;
    return false;
}

/* The sandbox gives Python a private folder for bytecode, which stands in for any that a step
 * names or opens. */
struct fault *timed_run_make(struct bench *bench, const step_list *steps, struct failure *failure)
{
    struct attempt attempt = {.watched = true, .in_original = timed_run_is_in_original(bench)};
    bool keeps_bytecode = !attempt.in_original;
    EACH (step, *steps) {
        keeps_bytecode |= is_of_bytecode(step->name);
        if (text_equal(step->name, BYTECODE_PREFIX_VARIABLE))
            continue;
        step_set_in(step, &attempt.variables);
        struct setting *set = &attempt.variables.items[attempt.variables.count - 1];
        if (set->value && names_cache_folder(set->name)) {
            set->value = path_join(path_join(bench->workspace.folder, "caches"), set->name);
            folder_create(set->value);
        }
    }
    if (!keeps_bytecode) {
        *LIST_ADD(attempt.variables) = (struct setting){BYTECODE_OFF_VARIABLE, "1"};
        *LIST_ADD(attempt.variables) =
            (struct setting){BYTECODE_PREFIX_VARIABLE, getenv(BYTECODE_PREFIX_VARIABLE)};
    }
    return attempt_make(bench, &attempt, failure);
}

double timed_run_seconds(const struct fault *run)
{
    const struct profile *profile = run->diagnosis->profile;
    return run->end == RUN_ENDED || !profile
               ? run->seconds
               : profile->seconds - profile_activity_seconds(profile, ACTIVITY_OTHER);
}
