#include "report/watch/sources/places.h"

#include <string.h>
#include <sys/statvfs.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/knowledge/file_systems.h"
#include "report/machine/state/weights.h"
#include "report/watch/process/caches.h"
#include "report/watch/process/procfs.h"

enum { MOUNT_COLUMN = 1, TYPE_COLUMN = 2, LEAST_WORTH_A_SPARE_NS = 250000000 };

struct mount {
    const char *folder, *type;
};

/* Of two mounts in one place, the later hides the earlier. */
static struct mount mount_find(const text_list *table, const char *path)
{
    struct mount found = {0};
    EACH (line, *table) {
        text_list columns = texts_split(*line, " ");
        if (columns.count <= TYPE_COLUMN)
            continue;
        const char *folder = text_replace(columns.items[MOUNT_COLUMN], "\\040", " ");
        if (path_within(path, folder) && strlen(folder) >= strlen(text_or(found.folder, "")))
            found = (struct mount){folder, columns.items[TYPE_COLUMN]};
    }
    return found;
}

static enum cache_storage storage_of(const struct folder_state *folder)
{
    return folder->in_tmp ? STORAGE_TEMPORARY : folder->storage;
}

static bool would_serve(const struct watched_source *source, const struct folder_state *state,
                        struct mount mount)
{
    if (state->refusal)
        return false;
    if (source->is_host)
        return storage_of(state) == STORAGE_LASTING;
    return state->storage != STORAGE_MEMORY && !file_system_is_remote(mount.type) &&
           !text_equal(mount.folder, source->mount);
}

static void spare_find(struct watched_source *source, const struct cache_user *user,
                       const text_list *mounts)
{
    const char *const bases[] = {settings_get(&user->variables, "HOME"), user->cwd};
    for (size_t i = 0; i < COUNT(bases) && !source->spare; i++) {
        if (!text_starts(bases[i], "/") || text_equal(bases[i], "/"))
            continue;
        const char *folder = path_join(bases[i], ".cache");
        struct folder_state state = folder_look(&user->view, folder);
        struct statvfs disk;
        if (would_serve(source, &state, mount_find(mounts, folder)) &&
            statvfs(folder_view_path(&user->view, state.exists ? folder : bases[i]), &disk) == 0) {
            source->spare = folder;
            source->spare_bytes = (int64_t)(disk.f_bavail * disk.f_frsize);
        }
    }
}

void source_place(struct watched_source *source, const struct member *member)
{
    const char *file = source->is_host ? source->saved_to : source->what;
    if (!file)
        return;
    /* A process that has just ended has no mounts to show, and most have the same as ours. */
    struct buffer table = procfs_read(member->pid, "mounts");
    text_list mounts =
        texts_split(table.length ? table.bytes : disk_read("/proc/self/mounts"), "\n");
    struct mount mount = mount_find(&mounts, file);
    source->mount = mount.folder;
    source->file_system = mount.type;
    if (source->ns < LEAST_WORTH_A_SPARE_NS)
        return;
    struct cache_user user = cache_user_of(member);
    if (!user.cwd)
        return;
    const char *hub_cache = hub_cache_of(&user.variables, user.cwd);
    source->hub_cache = hub_cache && path_within(file, hub_cache) ? hub_cache : NULL;
    if (source->is_host) {
        struct folder_state folder = folder_look(&user.view, path_folder(file));
        source->storage = storage_of(&folder);
    }
    spare_find(source, &user, &mounts);
}
