#include "report/machine/jit/survey.h"

#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/watchdog.h"
#include "report/inspect/binary.h"
#include "report/machine/jit/cache_folder.h"

/* The driver keeps its files two folders down, and FlashInfer its modules' folders three. */
enum { DEEPEST_CACHE_FOLDER = 3, MOST_CACHE_FILES = 100000 };

void jit_survey_code(struct facts *facts, const char *path, int sm)
{
    struct binary binary;
    if (!path || jit_facts_code(&facts->jit, path, sm) ||
        !binary_read(&binary, path, (unsigned)sm, BINARY_REGISTERED_CODE, &(struct failure){0}))
        return;
    const struct gpu_code *code = &binary.code[PLACE_REGISTERED];
    if (gpu_code_verdict(code) == FIT_NO_CODE)
        return;
    *LIST_ADD(facts->jit.code) = (struct library_code){
        .path = path,
        .sm = sm,
        .verdict = gpu_code_verdict(code),
        .oldest_cubin = gpu_code_oldest(code, IMAGE_CUBIN),
        .newest_cubin = gpu_code_newest(code, IMAGE_CUBIN),
        .oldest_ptx = gpu_code_oldest(code, IMAGE_PTX),
        .native_modules = (int64_t)code->containers[FIT_NATIVE],
        .ptx_bytes = (int64_t)code->ptx_bytes,
        .ptx_modules = (int64_t)code->containers[FIT_JIT],
        .ptx_isa = code->ptx_isa,
        .forced_ptx_bytes = (int64_t)code->forced_ptx_bytes,
    };
}

struct walk {
    struct cache_folder *cache;
    int64_t since_us;
    size_t files;
};

static void tree_measure(struct walk *walk, const char *path, int depth)
{
    struct cache_folder *cache = walk->cache;
    struct stat status;
    cache->partial |= ++walk->files > MOST_CACHE_FILES || cache->changed >= walk->since_us;
    if (cache->partial || !disk_stat(path, &status))
        return;
    int64_t changed = (int64_t)status.st_mtim.tv_sec * 1000000 + status.st_mtim.tv_nsec / 1000;
    cache->changed = changed > cache->changed ? changed : cache->changed;
    cache->bytes += depth && S_ISREG(status.st_mode) ? status.st_size : 0;
    text_list names =
        S_ISDIR(status.st_mode) && depth <= DEEPEST_CACHE_FOLDER ? disk_list(path) : (text_list){0};
    EACH (name, names)
        tree_measure(walk, path_join(path, *name), depth + 1);
}

void jit_survey_cache(struct facts *facts, const char *path, int64_t since_us)
{
    if (!path || path[0] != '/' || jit_facts_cache(&facts->jit, path) || !watchdog_admit(path))
        return;
    struct folder_state state = folder_look(&(struct folder_view){0}, path);
    struct cache_folder *cache = LIST_ADD(facts->jit.caches);
    *cache = (struct cache_folder){.path = path, .uid = getuid(), .refusal = state.refusal};
    if (state.storage != STORAGE_CONTAINER || facts->system.container)
        cache->storage = state.storage;
    cache->has_entries = state.exists && disk_list(path).count;
    tree_measure(&(struct walk){cache, since_us, 0}, path, 0);
}
