#include "report/machine/jit/cache_use.h"

#include <pwd.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"

/* An empty one counts as not set. */
static const char *variable_of(const struct cache_user *user, const char *name)
{
    const char *value = settings_get(&user->variables, name);
    return value && *value ? value : NULL;
}

/* Not by getpwuid(), which is not for threads. */
static struct passwd account_of(int uid)
{
    enum { ROOM = 16384 };
    struct passwd account, *found = NULL;
    getpwuid_r((uid_t)uid, &account, memory_alloc(ROOM), ROOM, &found);
    return found ? account : (struct passwd){0};
}

static const char *user_name(const struct cache_user *user)
{
    const char *name = text_or(variable_of(user, "LOGNAME"), variable_of(user, "USER"));
    return name ? name : text_or(account_of(user->uid).pw_name, text_format("uid_%d", user->uid));
}

static const char *base_of(const struct cache_user *user, const char *name)
{
    const char *value = text_equal(name, "PWD") ? user->cwd : variable_of(user, name);
    if (value)
        return value;
    return text_equal(name, "TMPDIR") ? "/tmp"
           : text_equal(name, "HOME") ? account_of(user->uid).pw_dir
                                      : NULL;
}

struct location {
    const char *path, *base; /* `base` is the variable that the path begins with */
};

static const char *place_path(const struct cache_rules *rules, const struct cache_user *user,
                              const char *base, const char *rest)
{
    const char *path = base_of(user, base);
    if (!path || text_has(path, "://"))
        return path;
    if (rules->several_roots)
        path = text_slice(path, strcspn(path, ":"));
    if (text_has(rest, "$USER"))
        rest = text_replace(rest, "$USER", user_name(user));
    path = text_format("%s%.*s", path, (int)strcspn(rest, "?"), rest);
    path = path_tidy(path_join(text_or(user->cwd, "/"), path));
    return !text_ends(rest, "?") || disk_has(folder_view_path(&user->view, path)) ? path : NULL;
}

/* A variable that only spells out the default, as Inductor sets its own, has chosen nothing. */
static struct location location_find(const struct compiler *compiler, const struct cache_user *user)
{
    struct location found = {0};
    text_list places = texts_split(compiler->cache.places, " ");
    EACH (place, places) {
        const char *base = text_slice(*place, strcspn(*place, "/"));
        const char *path = place_path(&compiler->cache, user, base, *place + strlen(base));
        if (path && found.path && !text_equal(path, found.path))
            break;
        if (path)
            found = (struct location){path, base};
    }
    return found;
}

const char *cache_locate(const struct compiler *compiler, const struct cache_user *user)
{
    return location_find(compiler, user).path;
}

/* `setting` is NAME=1 or NAME=0. Gives the name, or NULL. */
static const char *switch_is_set(const struct cache_user *user, const char *setting)
{
    const char *name = text_slice(setting, strcspn(setting, "="));
    const char *value = variable_of(user, name);
    text_list words =
        texts_split(text_ends(setting, "=0") ? "0 0.0 false no off n f" : "1 true yes on y t", " ");
    EACH (word, words)
        if (value && strcasecmp(value, *word) == 0)
            return name;
    return NULL;
}

static const char *host_find(const struct compiler *guest, const struct cache_user *user,
                             const char *path)
{
    for (const struct compiler *host = compilers; host < guest; host++) {
        const char *root =
            text_has_word(host->cache.guests, guest->name) ? cache_locate(host, user) : NULL;
        if (root && path_within(path, root))
            return host->name;
    }
    return NULL;
}

static enum cache_storage storage_of(const struct folder_state *state, bool temporary)
{
    return !state->storage && (temporary || state->in_tmp) ? STORAGE_TEMPORARY : state->storage;
}

/* Compiled code is run, so a folder in a public place must not be somebody else's. */
static bool is_anothers(const struct cache_user *user, const char *folder)
{
    struct stat status;
    return disk_stat(folder_view_path(&user->view, folder), &status) &&
           (int)status.st_uid != user->uid;
}

/* A public folder is the last resort: for `spare`, one of the user's own that does not last is
 * still the better choice. */
void cache_spares_find(struct cache_use *use, const struct cache_user *user)
{
    const char *public_name = text_format("jit-%d", user->uid);
    const struct {
        const char *base, *name;
        bool is_public;
    } candidates[] = {
        {variable_of(user, "XDG_CACHE_HOME"), "jit", false},
        {base_of(user, "HOME"), ".cache/jit", false},
        {user->cwd, ".cache/jit", false},
        {"/var/tmp", public_name, true},
        {"/tmp", public_name, true},
    };
    for (size_t i = 0; i < COUNT(candidates) && !use->lasting_spare; i++) {
        if (!text_starts(candidates[i].base, "/") || text_equal(candidates[i].base, "/"))
            continue;
        const char *folder = path_tidy(path_join(candidates[i].base, candidates[i].name));
        struct folder_state state = folder_look(&user->view, folder);
        if (state.refusal || (candidates[i].is_public && is_anothers(user, folder)) ||
            (use->refusal && path_within(use->path, folder)))
            continue;
        use->lasting_spare = storage_of(&state, false) ? NULL : folder;
        if (!use->spare || (use->lasting_spare && !candidates[i].is_public))
            use->spare = folder;
    }
}

static void place_survey(struct cache_use *use, const struct compiler *compiler,
                         const struct cache_user *user)
{
    const struct cache_rules *rules = &compiler->cache;
    struct location location = location_find(compiler, user);
    bool chosen = location.base && !text_has_word("HOME XDG_CACHE_HOME TMPDIR PWD", location.base);
    if (user->build_folder && !(location.path && path_within(user->build_folder, location.path))) {
        location = (struct location){.path = user->build_folder};
        use->in_code = true;
    } else if (!user->build_folder && user->in_code && !chosen) {
        location = (struct location){0};
        use->in_code = true;
    } else if (rules->needs && !switch_is_set(user, rules->needs)) {
        location = (struct location){0};
    } else if (chosen) {
        use->variable = location.base;
        use->set_by = host_find(compiler, user, location.path);
    }
    use->path = location.path;
    use->looked = text_starts(use->path, "/") && !user->unseen;
    if (!use->looked)
        return;
    struct folder_state state = folder_look(&user->view, use->path);
    use->exists = state.exists;
    use->refusal = state.refusal;
    if (!state.refusal && !state.exists && chosen && rules->makes_no_folder)
        use->refusal = text_format("the folder does not exist, and %s does not make it",
                                   compiler_title(compiler->name));
    use->storage = storage_of(&state, text_equal(location.base, "TMPDIR"));
    use->own_mounts = user->view.root != NULL;
}

struct cache_use cache_use_survey(const struct compiler *compiler, const struct cache_user *user)
{
    const struct cache_rules *rules = &compiler->cache;
    struct cache_use use = {.compiler = compiler->name,
                            .keeps_all = rules->keep_all && switch_is_set(user, rules->keep_all)};
    text_list switches = texts_split(rules->off, " ");
    EACH (each, switches)
        if (switch_is_set(user, *each))
            texts_add(&use.off_by, switch_is_set(user, *each));
    place_survey(&use, compiler, user);
    if (!user->unseen && (!use.path || use.refusal || use.storage))
        cache_spares_find(&use, user);
    return use;
}
