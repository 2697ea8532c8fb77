#include "report/machine/jit/settings.h"

#include <stdlib.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/jit_cost.h"
#include "report/knowledge/releases.h"
#include "tracer/format/jit_switches.h"

static bool is_on(const setting_list *variables, const char *name)
{
    return strtol(text_or(settings_get(variables, name), "0"), NULL, 10) != 0;
}

static const char *variable_read(const void *variables, const char *name)
{
    return settings_get(variables, name);
}

static const char *cache_path(const setting_list *variables, const char *cwd)
{
    const char *path = settings_get(variables, "CUDA_CACHE_PATH");
    const char *home = settings_get(variables, "HOME");
    if (!path || !*path)
        path = home && *home ? path_join(home, ".nv/ComputeCache") : NULL;
    return path ? path_tidy(cwd ? path_join(cwd, path) : path) : NULL;
}

struct jit_settings jit_settings_read(const setting_list *variables, const char *cwd,
                                      int driver_api)
{
    const char *loading = settings_get(variables, "CUDA_MODULE_LOADING");
    struct jit_settings settings = {
        .cache_path = cache_path(variables, cwd),
        .cache_off = is_on(variables, "CUDA_CACHE_DISABLE"),
        .lazy = text_equal(loading, "LAZY") ||
                (!text_equal(loading, "EAGER") && driver_api >= RELEASE_FIRST_LAZY_BY_DEFAULT),
        .eager = text_equal(loading, "EAGER"),
        .least_limit = jit_cache_default_limit(driver_api).least,
        .most_limit = jit_cache_default_limit(driver_api).most,
        .forced_by = jit_forced_by(variable_read, variables),
        .forbidden_by = jit_forbidden_by(variable_read, variables),
    };
    const char *limit = settings_get(variables, "CUDA_CACHE_MAXSIZE");
    if (limit && *limit) {
        uint64_t bytes = strtoull(limit, NULL, 10);
        settings.limit_set = true;
        settings.least_limit = (int64_t)(bytes < JIT_CACHE_LARGEST ? bytes : JIT_CACHE_LARGEST);
        settings.most_limit = settings.least_limit;
    }
    return settings;
}
