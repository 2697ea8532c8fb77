#include "report/machine/loads/search_context.h"

#include "report/base/disk.h"
#include "report/base/map.h"
#include "report/base/path.h"
#include "report/base/watchdog.h"
#include "tracer/loader/platform.h"

static bool has_subfolders(const char *folder, void *memory)
{
    struct map *known = memory;
    const struct platform *platform = platform_get();
    if (map_add_once(known, folder))
        for (size_t i = 0; i < platform->subfolder_count; i++)
            if (disk_has(path_join(folder, platform->subfolders[i])))
                map_put(known, folder)->value = known;
    return map_get(known, folder);
}

struct search_context search_context_make(const char *library_path, const char *cwd)
{
    return (struct search_context){.library_path = library_path,
                                   .cwd = cwd,
                                   .admit = watchdog_admit,
                                   .has_subfolders = has_subfolders,
                                   .memory = NEW(struct map)};
}
