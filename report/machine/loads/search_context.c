#include "report/machine/loads/search_context.h"

#include "report/base/disk.h"
#include "report/base/map.h"
#include "report/base/path.h"
#include "report/base/watchdog.h"
#include "tracer/loader/ld_cache.h"
#include "tracer/loader/platform.h"

/* Most files of an environment link the same few libraries, by way of the same folders. */
struct remembered {
    struct search_memory memory;
    struct map folders, files;
    struct ld_cache cache;
};

static enum search_folder folder_look(const char *path)
{
    const struct platform *platform = platform_get();
    if (!disk_has_folder(path))
        return SEARCH_FOLDER_ABSENT;
    for (size_t i = 0; i < platform->subfolder_count; i++)
        if (disk_has(path_join(path, platform->subfolders[i])))
            return SEARCH_FOLDER_DEEP;
    return SEARCH_FOLDER_FLAT;
}

static enum search_folder folder_recall(struct search_memory *memory, const char *path)
{
    struct map_entry *entry = map_put(&((struct remembered *)memory)->folders, path);
    if (!entry->value)
        *(enum search_folder *)(entry->value = NEW(enum search_folder)) = folder_look(path);
    return *(enum search_folder *)entry->value;
}

static const struct elf_file *file_recall(struct search_memory *memory, const char *path)
{
    struct map_entry *entry = map_put(&((struct remembered *)memory)->files, path);
    if (!entry->value)
        elf_file_open(entry->value = NEW(struct elf_file), path);
    return entry->value;
}

static const char *cached_path_recall(struct search_memory *memory, const char *name)
{
    struct remembered *remembered = (struct remembered *)memory;
    if (!remembered->cache.mapping)
        ld_cache_open(&remembered->cache, LD_CACHE_PATH);
    return ld_cache_find(&remembered->cache, name);
}

struct search_memory *search_memory_make(void)
{
    struct remembered *remembered = NEW(struct remembered);
    remembered->memory = (struct search_memory){folder_recall, file_recall, cached_path_recall};
    return &remembered->memory;
}

struct search_context search_context_make(struct search_memory *memory, const char *library_path,
                                          const char *cwd)
{
    return (struct search_context){
        .library_path = library_path, .cwd = cwd, .admit = watchdog_admit, .memory = memory};
}
