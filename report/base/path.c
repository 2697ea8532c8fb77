#include "report/base/path.h"

#include <string.h>

#include "report/base/list.h"
#include "report/base/text.h"
#include "tracer/gpu/catalog.h"

const char *path_base(const char *path)
{
    return path ? library_base_name(path) : NULL;
}

const char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : text_slice(path, (size_t)(slash - path));
}

const char *path_join(const char *folder, const char *name)
{
    if (name[0] == '/' || !folder)
        return name;
    char *path = memory_alloc(strlen(folder) + strlen("/") + strlen(name) + 1);
    stpcpy(stpcpy(stpcpy(path, folder), text_ends(folder, "/") ? "" : "/"), name);
    return path;
}

const char *path_tidy(const char *path)
{
    text_list parts = texts_split(path, "/"), kept = {0};
    EACH (part, parts) {
        bool can_climb = kept.count > 0 && !text_equal(kept.items[kept.count - 1], "..");
        if (text_equal(*part, "..") && (can_climb || path[0] == '/'))
            kept.count -= can_climb;
        else if (!text_equal(*part, "."))
            texts_add(&kept, *part);
    }
    if (path[0] == '/')
        return text_format("/%s", texts_join(&kept, "/"));
    return kept.count ? texts_join(&kept, "/") : ".";
}

bool path_within(const char *path, const char *folder)
{
    if (!folder || !text_starts(path, folder))
        return false;
    char next = path[strlen(folder)];
    return next == '\0' || next == '/' || text_ends(folder, "/");
}

const char *path_below(const char *path, const char *folder)
{
    if (!path_within(path, folder))
        return path;
    path += strlen(folder);
    return path + strspn(path, "/");
}
