#include "report/knowledge/entry_points.h"

#include <fnmatch.h>

#include "report/base/memory.h"
#include "report/base/text.h"
#include "report/knowledge/phases.h"

/* Those of no one compiler. */
static const struct {
    struct entry_point entry;
    const char *what;
} general[] = {
    {{ENTRY_IMPORTS, "<frozen importlib._bootstrap>", "_find_and_load"}, NULL},
    {{ENTRY_IMPORTS, "*/importlib/_bootstrap.py", "_find_and_load"}, NULL},
    {{ENTRY_FORKED, "*/process.py", "_bootstrap"}, NULL}, /* multiprocessing, and its copies */
    {{ENTRY_WAITS, "*/filelock/*", "acquire"}, LOCK_BY_KERNEL},
    {{ENTRY_WAITS, "*/_flashinfer_filelock.py", "lock"}, LOCK_BY_KERNEL},
    {{ENTRY_WAITS, "*/torch/utils/file_baton.py", "wait"}, LOCK_BY_EXISTING},
    {{ENTRY_STARTS_GPU, "*/torch/cuda/__init__.py", "_lazy_init"}, "torch.cuda.init"},
};

static bool entry_is(const struct entry_point *entry, const char *file, const char *function)
{
    return text_has_word(entry->functions, function) && fnmatch(entry->file, file, 0) == 0;
}

struct entry_match entry_point_match(const char *file, const char *function)
{
    for (size_t i = 0; i < COUNT(general); i++)
        if (entry_is(&general[i].entry, file, function))
            return (struct entry_match){general[i].entry.role, .what = general[i].what};
    for (size_t i = 0; i < compiler_count; i++)
        for (const struct entry_point *entry = compilers[i].entries; entry && entry->role; entry++)
            if (entry_is(entry, file, function))
                return (struct entry_match){entry->role, .compiler = &compilers[i]};
    for (size_t i = 0; i < phase_count; i++)
        if (entry_is(&phases[i].entry, file, function))
            return (struct entry_match){phases[i].entry.role, .what = phases[i].what};
    return (struct entry_match){
        .imports = text_equal(function, MODULE_FUNCTION) ? compiler_of_file(file) : NULL};
}

enum activity activity_of_role(enum entry_role role)
{
    static const enum activity activities[ENTRY_FORKED + 1] = {
        [ENTRY_COMPILES] = ACTIVITY_COMPILE, [ENTRY_COMPILES_ANEW] = ACTIVITY_COMPILE,
        [ENTRY_WAITS] = ACTIVITY_WAIT,       [ENTRY_STARTS_GPU] = ACTIVITY_GPU_START,
        [ENTRY_IMPORTS] = ACTIVITY_IMPORT,   [ENTRY_FETCHES] = ACTIVITY_NETWORK,
        [ENTRY_READS] = ACTIVITY_READ,       [ENTRY_JOINS] = ACTIVITY_PEERS,
        [ENTRY_WARMS_UP] = ACTIVITY_WARM_UP,
    };
    return activities[role];
}
