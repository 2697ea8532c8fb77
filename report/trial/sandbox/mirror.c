#include "report/trial/sandbox/mirror.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/trial/sandbox/interpreter.h"
#include "report/trial/system/files.h"
#include "report/trial/system/interruption.h"
#include "tracer/format/run_folder.h"

/* Of a project, only what a build could write to is mirrored; its data is merely linked to. */
enum { PROJECT_DEPTH = 2, CROWDED = 1000, SMALL_FILE = 100 * 1000 };

enum likeness_kind { BY_HARD_LINK, BY_SYMBOLIC_LINK, BY_COPY };

struct pass {
    const struct mirror *mirror;
    const struct tree *tree;
    bool links_cheaply;
    struct failure *failure;
};

static bool is_link_to(const char *place, const char *target)
{
    char found[PATH_MAX] = "";
    return readlink(place, found, sizeof found - 1) > 0 && text_equal(found, target);
}

static bool link_make(const char *target, const char *place)
{
    return is_link_to(place, target) || (file_remove(place) && symlink(target, place) == 0);
}

static bool is_intact(const char *path, const struct stat *status, const char *place)
{
    struct stat copy;
    return lstat(place, &copy) == 0 &&
           (files_look_alike(status, &copy) || (S_ISLNK(copy.st_mode) && is_link_to(place, path)));
}

bool mirror_is_intact(const struct mirror *mirror, const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 &&
           is_intact(path, &status, text_format("%s%s", mirror->root, path));
}

/* A link must lead to the mirror's file where there is one, and to the original's where not. */
static const char *target_in_mirror(const struct mirror *mirror, const char *path)
{
    const char *target = text_or(disk_link_target(path), "");
    const char *whole = path_join(path_folder(path), target);
    const char *folder = strchr(target, '/') ? disk_real_path(path_folder(whole)) : NULL;
    if (!folder)
        return target;
    const char *entry = path_tidy(path_join(folder, path_base(whole)));
    return !original_holds(mirror->original, entry) ? entry
           : *target == '/'                         ? text_format("%s%s", mirror->root, entry)
                                                    : target;
}

/* The text of a script or a record that names the environment, naming the mirror; else NULL. */
static const char *text_in_mirror(const struct mirror *mirror, const char *path,
                                  const struct stat *status)
{
    const struct original *original = mirror->original;
    bool is_record = text_ends(path, "/conda-meta/pixi_env_prefix");
    const char *name = strrchr(path, '/');
    if (!is_record && (status->st_size > SMALL_FILE || !text_starts(name - strlen("bin"), "bin/")))
        return NULL;
    const char *text = disk_read(path);
    const char *old =
        is_record ? original->prefix : path_join(path_folder(original->executable), "python");
    return (is_record || text_starts(text, "#!")) && text_has(text, old) &&
                   strlen(text) == (size_t)status->st_size
               ? text_replace(text, old, text_format("%s%s", mirror->root, old))
               : NULL;
}

/* Python looks for its packages beside its program, after following links. */
static enum likeness_kind likeness_for(const struct pass *pass, const char *path,
                                       const struct stat *status)
{
    enum tree_kind kind = pass->tree->kind;
    bool is_small = status->st_size <= SMALL_FILE, shares = pass->mirror->shares;
    if (texts_have(&pass->mirror->original->manifests, path) || (kind == TREE_PROJECT && is_small))
        return BY_COPY;
    if (kind == TREE_WHOLE && shares && pass->links_cheaply)
        return BY_HARD_LINK;
    if (kind != TREE_SCENERY && (status->st_mode & S_IXUSR) && interpreter_is_named(path))
        return BY_COPY;
    return !shares && (kind == TREE_WHOLE || (kind == TREE_PROGRAMS && is_small))
               ? BY_COPY
               : BY_SYMBOLIC_LINK;
}

static bool file_mirror(const struct pass *pass, const char *path, const struct stat *status,
                        const char *place)
{
    if (is_intact(path, status, place))
        return true;
    const char *text = text_in_mirror(pass->mirror, path, status);
    if (!file_remove(place))
        return false;
    if (text)
        return file_write(place, text, status->st_mode & ACCESSPERMS);
    enum likeness_kind likeness = likeness_for(pass, path, status);
    if (likeness == BY_HARD_LINK && link(path, place) == 0)
        return true;
    /* The kernel may refuse a hard link to another user's file. */
    bool copies = likeness == BY_COPY || (likeness == BY_HARD_LINK && interpreter_is_named(path));
    return copies && access(path, R_OK) == 0 ? file_copy(path, place) : symlink(path, place) == 0;
}

static bool leads_to_tree(const struct original *original, const char *folder)
{
    EACH (tree, original->trees)
        if (path_within(tree->path, folder))
            return true;
    return false;
}

static bool is_entered(const struct pass *pass, const char *path, int depth)
{
    return pass->tree->kind == TREE_WHOLE || leads_to_tree(pass->mirror->original, path) ||
           (pass->tree->kind == TREE_PROJECT && depth < PROJECT_DEPTH && *path_base(path) != '.' &&
            !path_within(pass->mirror->root, path) && disk_list(path).count < CROWDED);
}

static bool folder_mirror(const struct pass *pass, const char *folder, int depth);

/* Compiled modules are left out, since Python is told to keep them elsewhere. */
static bool entry_mirror(const struct pass *pass, const char *place, int depth)
{
    const struct mirror *mirror = pass->mirror;
    const char *path = place + strlen(mirror->root);
    struct stat status;
    if (lstat(path, &status) != 0 || text_ends(path, "/__pycache__") ||
        original_leaves_out(mirror->original, path))
        return true;
    if (S_ISDIR(status.st_mode) && is_entered(pass, path, depth))
        return original_tree_at(mirror->original, path) || folder_mirror(pass, path, depth + 1);
    bool done = S_ISREG(status.st_mode)   ? file_mirror(pass, path, &status, place)
                : S_ISLNK(status.st_mode) ? link_make(target_in_mirror(mirror, path), place)
                                          : link_make(path, place);
    return done || fail_errno(pass->failure, "make a private copy of", path);
}

static void names_free(const text_list *names)
{
    EACH (name, *names)
        memory_free((char *)*name);
    memory_free(names->items);
}

static void strangers_remove(const char *place, const text_list *wanted)
{
    text_list found = disk_list(place);
    size_t next = 0;
    EACH (name, found) {
        while (next < wanted->count && strcmp(wanted->items[next], *name) < 0)
            next++;
        bool is_wanted = next < wanted->count && text_equal(wanted->items[next], *name);
        if (!is_wanted || text_equal(*name, "__pycache__"))
            file_remove(path_join(place, *name));
    }
    names_free(&found);
}

static bool folder_mirror(const struct pass *pass, const char *folder, int depth)
{
    char place[PATH_MAX];
    struct stat status;
    size_t length = (size_t)snprintf(place, sizeof place, "%s%s", pass->mirror->root, folder);
    if (interruption())
        return fail(pass->failure, "interrupted");
    bool is_new = lstat(place, &status) != 0 || !S_ISDIR(status.st_mode);
    if (is_new && !(file_remove(place) && (mkdir(place, S_IRWXU) == 0 || folder_create(place))))
        return fail_errno(pass->failure, "make a private copy of", folder);
    text_list names = disk_list(folder);
    if (!is_new)
        strangers_remove(place, &names);
    bool done = true;
    for (size_t i = 0; done && i < names.count; i++)
        done =
            length + strlen(names.items[i]) + 1 < sizeof place
                ? sprintf(place + length, "/%s", names.items[i]) && entry_mirror(pass, place, depth)
                : fail(pass->failure, "a path in %s is too long to be copied", folder);
    names_free(&names);
    return done;
}

static int compare_trees(const void *a, const void *b)
{
    return strcmp(((const struct tree *)a)->path, ((const struct tree *)b)->path);
}

/* An outer tree comes first, since it removes what the original has no folder for yet. */
bool mirror_update(const struct mirror *mirror, struct failure *failure)
{
    LIST(struct tree) trees = {0};
    EACH (tree, mirror->original->trees)
        *LIST_ADD(trees) = *tree;
    LIST_SORT(trees, compare_trees);
    EACH (tree, trees) {
        struct pass pass = {mirror, tree, files_link_cheaply(tree->path, path_folder(mirror->root)),
                            failure};
        if (!folder_mirror(&pass, tree->path, 0))
            return false;
    }
    return true;
}
