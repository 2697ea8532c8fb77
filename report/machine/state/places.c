#include <errno.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/machine/state/survey.h"

/* The folders that no compiler's row describes, the narrowest first. Each is the variable's value,
 * or else `usual`, which may lie below the home folder. */
static const struct {
    const char *variable, *usual, *name;
} general_caches[] = {
    {"HF_HOME", ".cache/huggingface", "huggingface"},
    {"XDG_CACHE_HOME", ".cache", "cache"},
    {"XDG_CONFIG_HOME", ".config", "config"},
    {"HOME", ".", "home"},
};

static const char *mount_of(const char *path, const struct stat *status)
{
    struct stat above;
    const char *mount = text_or(disk_real_path(path), path);
    while (!text_equal(mount, "/") && disk_stat(path_folder(mount), &above) &&
           above.st_dev == status->st_dev)
        mount = path_folder(mount);
    return mount;
}

struct place_state place_survey(const char *path)
{
    struct stat status = {0};
    const char *nearest = path;
    while (!disk_stat(nearest, &status) && !text_equal(nearest, "/"))
        nearest = path_folder(nearest);
    struct place_state place = {path, .exists = nearest == path,
                                .mount = mount_of(nearest, &status)};
    struct statvfs disk;
    if (statvfs(nearest, &disk) == 0) {
        place.size = (int64_t)(disk.f_blocks * disk.f_frsize);
        place.free = (int64_t)(disk.f_bavail * disk.f_frsize);
        place.noexec = disk.f_flag & ST_NOEXEC;
    }
    if (access(nearest, W_OK) != 0)
        place.refusal = text_format("%s: %s", nearest, strerror(errno));
    return place;
}

/* Making ~/.cupy/kernel_cache fails at ~/.cupy, so a folder above the cache stands for it too. */
static bool lies_in(const char *path, const char *cache, const struct cache_user *user)
{
    bool is_shared = text_equal(path, settings_get(&user->variables, "HOME")) ||
                     text_ends(path, "/.cache") || text_equal(path, "/tmp");
    return cache && !text_equal(cache, user->cwd) &&
           (path_within(path, cache) || (path_within(cache, path) && !is_shared));
}

static bool cache_find(struct place_state *place, const struct cache_user *user, const char **name)
{
    const char *home = settings_get(&user->variables, "HOME");
    for (size_t i = compiler_count; i-- > 0;)
        if (compiler_has_cache(&compilers[i]) &&
            lies_in(place->path, cache_locate(&compilers[i], user), user)) {
            place->variable = compiler_cache_variable(&compilers[i]);
            *name = compilers[i].name;
            return place->variable;
        }
    for (size_t i = 0; i < COUNT(general_caches); i++) {
        const char *folder = settings_get(&user->variables, general_caches[i].variable);
        if (!folder && home)
            folder = path_tidy(path_join(home, general_caches[i].usual));
        bool is_home = text_equal(folder, home);
        if (folder && path_within(place->path, folder) &&
            (!is_home || text_starts(path_below(place->path, home), "."))) {
            place->variable = general_caches[i].variable;
            *name = general_caches[i].name;
            return true;
        }
    }
    place->variable =
        path_within(place->path, text_or(settings_get(&user->variables, "TMPDIR"), "/tmp"))
            ? "TMPDIR"
            : NULL;
    *name = "tmp";
    return place->variable && place->noexec;
}

/* What is compiled there is run, so a folder in a public place must not be somebody else's. */
static bool would_serve(const char *folder, const struct place_state *failed, int uid)
{
    struct stat status;
    struct place_state place = place_survey(folder);
    bool same_disk = text_equal(place.mount, failed->mount);
    return !place.refusal && !place.noexec && place.free && (failed->refusal || !same_disk) &&
           !(disk_stat(folder, &status) && (int)status.st_uid != uid);
}

void place_survey_cache(struct place_state *place, const struct cache_user *user)
{
    const char *name = NULL;
    if (!cache_find(place, user, &name)) {
        place->variable = NULL;
        return;
    }
    const char *home = settings_get(&user->variables, "HOME");
    const char *folders[] = {
        home ? path_join(home, ".cache") : NULL,
        user->cwd ? path_join(user->cwd, ".cache") : NULL,
        text_format("/var/tmp/cache-%d", user->uid),
        text_format("/tmp/cache-%d", user->uid),
    };
    for (size_t i = 0; i < COUNT(folders) && !place->spare; i++)
        if (folders[i] && *folders[i] == '/' && would_serve(folders[i], place, user->uid))
            place->spare = path_join(folders[i], name);
}
