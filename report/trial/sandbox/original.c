#include "report/trial/sandbox/original.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/knowledge/installers.h"
#include "report/trial/python/scripts.h"
#include "report/trial/sandbox/interpreter.h"

enum { SCENERY_LEVELS = 2 };

/* A folder that an installer has yet to make counts too. */
static const char *resolved(const char *path)
{
    const char *real = disk_real_path(path);
    return real ? real : path_join(resolved(path_folder(path)), path_base(path));
}

static void tree_add(struct original *original, const char *path, enum tree_kind kind)
{
    if (text_starts(path, "/") && path[1] && !original_tree_at(original, resolved(path)))
        *LIST_ADD(original->trees) = (struct tree){resolved(path), kind};
}

static const char *member(const json_t *layout, const char *name)
{
    return json_text_value(json_object_get(layout, name));
}

/* Python takes its prefix from where its program lies, so a copy of that file, with links to the
 * standard library beside it, is a Python of its own. */
static void layout_read(struct original *original, const json_t *layout)
{
    const json_t *sites = json_object_get(layout, "sites");
    const char *library = member(layout, "library");
    original->executable = disk_real_path(member(layout, "executable"));
    original->prefix = disk_real_path(member(layout, "prefix"));
    for (size_t i = 0; i < json_array_size(sites); i++)
        tree_add(original, json_text_value(json_array_get(sites, i)), TREE_WHOLE);
    tree_add(original, member(layout, "scripts"), TREE_PROGRAMS);
    tree_add(original, path_folder(original->executable), TREE_PROGRAMS);
    if (member(layout, "user_base")) {
        original->user_base = resolved(member(layout, "user_base"));
        tree_add(original, member(layout, "user_site"), TREE_WHOLE);
        tree_add(original, path_join(original->user_base, "bin"), TREE_PROGRAMS);
    }
    tree_add(original, library, TREE_SCENERY);
    tree_add(original, path_folder(library), TREE_SCENERY);
    tree_add(original, path_join(original->prefix, "lib"), TREE_SCENERY);
    tree_add(original, path_join(original->prefix, "include"), TREE_SCENERY);
}

static bool is_environment(const char *prefix)
{
    return disk_has(path_join(prefix, "pyvenv.cfg")) || disk_has(path_join(prefix, "conda-meta"));
}

bool original_find(struct original *original, struct workspace *workspace, const char *executable,
                   struct failure *failure)
{
    *original = (struct original){executable, .prefix = interpreter_prefix(executable)};
    if (!executable || is_environment(original->prefix)) {
        tree_add(original, original->prefix, TREE_WHOLE);
        return true;
    }
    json_t *layout = script_ask(workspace, executable, (const char *[]){"layout.py", NULL});
    const char *prefix = member(layout, "prefix");
    bool answered = disk_has(prefix) && disk_has(member(layout, "executable"));
    if (answered && is_environment(prefix))
        original_find(original, workspace, interpreter_tidy(path_join(prefix, "bin/python")),
                      failure);
    else if (answered)
        layout_read(original, layout);
    json_decref(layout);
    return answered || fail(failure, "%s does not start, or is older than Python 3.7", executable);
}

void original_add_project(struct original *original, const struct python *python)
{
    if (!python->manifest)
        return;
    const char *folder = resolved(path_folder(python->manifest));
    texts_add(&original->manifests, resolved(python->manifest));
    texts_add(&original->manifests,
              resolved(path_join(folder, installer_find(python->manager)->lock_file)));
    tree_add(original, folder, TREE_PROJECT);
    for (int level = 0; level < SCENERY_LEVELS; level++)
        tree_add(original, folder = path_folder(folder), TREE_SCENERY);
}

const struct tree *original_tree_at(const struct original *original, const char *folder)
{
    EACH (tree, original->trees)
        if (text_equal(tree->path, folder))
            return tree;
    return NULL;
}

bool original_leaves_out(const struct original *original, const char *path)
{
    if (!original->prefix || !path_within(path, original->prefix))
        return false;
    const char *inner = path_below(path, original->prefix);
    return path_within(inner, "pkgs") || path_within(inner, "envs");
}

bool original_holds(const struct original *original, const char *path)
{
    EACH (tree, original->trees)
        if (path_within(path, tree->path) &&
            (tree->kind == TREE_WHOLE ||
             (tree->kind == TREE_PROGRAMS && !strchr(path_below(path, tree->path), '/'))))
            return !original_leaves_out(original, path);
    return false;
}
