#include "report/trial/sandbox/sandbox.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/trial/python/scripts.h"
#include "report/trial/sandbox/interpreter.h"
#include "report/trial/system/files.h"
#include "tracer/format/run_folder.h"

/* These keep `uv run` and `pixi run` from installing into the original. */
static const struct setting for_jobs[] = {
    {"UV_NO_SYNC", "1"},
    {"PIXI_FROZEN", "true"},
    {"PIXI_NO_INSTALL", "true"},
    {"PYTHONUNBUFFERED", "1"},
};

/* These save time, and keep conda from listing the copy among the user's environments. */
static const struct setting for_installers[] = {
    {"PIP_COMPILE", "0"},
    {"UV_COMPILE_BYTECODE", "0"},
    {"CONDA_REGISTER_ENVS", "false"},
    {"MAMBA_REGISTER_ENVS", "false"},
};

struct sandbox sandbox_plan(struct workspace *workspace, const struct original *original)
{
    const char *root = path_join(workspace->folder, "copy");
    struct sandbox sandbox = {
        workspace, {original, root, guard_is_available()}, .guard = {.root = workspace->folder}};
    EACH (tree, original->trees)
        if (tree->kind == TREE_WHOLE || tree->kind == TREE_PROGRAMS)
            texts_add(&sandbox.guard.closed, tree->path);
    EACH (manifest, original->manifests)
        texts_add(&sandbox.guard.closed, *manifest);
    return sandbox;
}

static const char *rooted(const struct sandbox *sandbox, const char *path)
{
    return text_format("%s%s", sandbox->mirror.root, path);
}

static const char *own_folder(const struct sandbox *sandbox, const char *name)
{
    const char *folder = path_join(sandbox->workspace->folder, name);
    folder_create(folder);
    return folder;
}

bool sandbox_reset(struct sandbox *sandbox, struct failure *failure)
{
    EACH (folder, sandbox->made)
        file_remove(sandbox_path(sandbox, *folder));
    sandbox->made.count = 0;
    return mirror_update(&sandbox->mirror, failure);
}

const char *sandbox_path(const struct sandbox *sandbox, const char *text)
{
    const struct original *original = sandbox->mirror.original;
    EACH (folder, sandbox->made)
        if (path_within(text, *folder) && !original_holds(original, text))
            return text_format("%s/made%s", sandbox->workspace->folder, text);
    if (!text_has(text, "/"))
        return text;
    const char *real = disk_has_folder(text) ? disk_real_path(text) : interpreter_tidy(text);
    real = real ? real : text;
    /* The system's own folders of programs stay, and the relay moves their Python. */
    const struct tree *tree = original_tree_at(original, real);
    const struct tree *above = original_tree_at(original, path_folder(real));
    if (tree && tree->kind == TREE_PROGRAMS)
        return text;
    if (above && above->kind == TREE_PROGRAMS &&
        !text_equal(disk_real_path(real), original->executable))
        return text;
    return original_holds(original, real) ? rooted(sandbox, real) : text;
}

const char *sandbox_user_base(const struct sandbox *sandbox)
{
    const char *base = sandbox->mirror.original->user_base;
    return base ? rooted(sandbox, base) : NULL;
}

const char *sandbox_undo_paths(const struct sandbox *sandbox, const char *text)
{
    return text ? text_replace(text, sandbox->mirror.root, "") : NULL;
}

/* Empty entries have a meaning in a search path, so they are kept. */
static const char *paths_in_copy(const struct sandbox *sandbox, const char *value)
{
    struct buffer mapped = {0};
    for (char *rest = (char *)text_copy(value); rest;) {
        const char *entry = strsep(&rest, ":");
        buffer_format(&mapped, "%s%s", *entry == '/' ? sandbox_path(sandbox, entry) : entry,
                      rest ? ":" : "");
    }
    return buffer_text(&mapped);
}

static void set(struct child *child, const char *name, const char *value)
{
    *LIST_ADD(child->variables) = (struct setting){name, value};
}

static struct child child_plan(const struct sandbox *sandbox, const setting_list *variables)
{
    struct child child = {sandbox->workspace,
                          .guard = sandbox->mirror.shares ? &sandbox->guard : NULL};
    for (char **entry = environ; *entry; entry++) {
        const char *value = strchr(*entry, '=') ? strchr(*entry, '=') + 1 : "";
        const char *in_copy = paths_in_copy(sandbox, value);
        if (!text_equal(value, in_copy))
            set(&child, text_between(*entry, "", "="), in_copy);
    }
    set(&child, "PYTHONPYCACHEPREFIX", own_folder(sandbox, "compiled"));
    EACH (setting, *variables)
        set(&child, setting->name, setting->value ? paths_in_copy(sandbox, setting->value) : NULL);
    if (sandbox_user_base(sandbox))
        set(&child, "PYTHONUSERBASE", sandbox_user_base(sandbox));
    return child;
}

struct child sandbox_job(const struct sandbox *sandbox, const text_list *words,
                         const setting_list *variables)
{
    const struct original *original = sandbox->mirror.original;
    struct child child = child_plan(sandbox, variables);
    child.reads_input = true;
    EACH (word, *words)
        texts_add(&child.words, sandbox_path(sandbox, *word));
    for (size_t i = 0; i < COUNT(for_jobs); i++)
        set(&child, for_jobs[i].name, for_jobs[i].value);
    if (!original->prefix)
        return child;
    const char *given = child_variable(&child, "PYTHONPATH");
    const char *relay = scripts_relay_folder(sandbox->workspace);
    set(&child, "PYTHONPATH", given && *given ? text_format("%s:%s", relay, given) : relay);
    set(&child, "CUDATRACE_TRIAL_ROOT", sandbox->mirror.root);
    set(&child, "CUDATRACE_TRIAL_PREFIX", original->prefix);
    set(&child, "CUDATRACE_TRIAL_PYTHON", rooted(sandbox, original->executable));
    return child;
}

void sandbox_send_back(const struct sandbox *sandbox, struct child *job)
{
    EACH (word, job->words)
        *word = sandbox_undo_paths(sandbox, *word);
    EACH (setting, job->variables)
        setting->value = sandbox_undo_paths(sandbox, setting->value);
    set(job, "CUDATRACE_TRIAL_PREFIX", NULL);
}

static const char *installer_word(const struct sandbox *sandbox, const char *word)
{
    const char *real = *word == '/' ? disk_real_path(word) : NULL;
    const struct tree *tree = original_tree_at(sandbox->mirror.original, real);
    if (tree && tree->kind == TREE_PROJECT)
        return rooted(sandbox, real);
    return texts_have(&sandbox->mirror.original->manifests, real)
               ? rooted(sandbox, interpreter_tidy(word))
               : sandbox_path(sandbox, word);
}

struct child sandbox_installer(const struct sandbox *sandbox, const text_list *words,
                               const setting_list *variables)
{
    const char *prefix = sandbox->mirror.original->prefix;
    struct child child = child_plan(sandbox, variables);
    EACH (word, *words)
        texts_add(&child.words, installer_word(sandbox, *word));
    for (size_t i = 0; i < COUNT(for_installers); i++)
        set(&child, for_installers[i].name, for_installers[i].value);
    set(&child, "TMPDIR", own_folder(sandbox, "temporary"));
    if (prefix && disk_has(path_join(prefix, "pyvenv.cfg")))
        set(&child, "VIRTUAL_ENV", rooted(sandbox, prefix));
    if (prefix && disk_has_folder(path_join(prefix, "pkgs")))
        set(&child, "CONDA_PKGS_DIRS", own_folder(sandbox, "downloads"));
    return child;
}

void sandbox_forget_compiled(const struct sandbox *sandbox, const char *path)
{
    const char *place = text_format("%s/compiled%s", sandbox->workspace->folder, path);
    text_list files = {0};
    if (text_ends(place, ".py"))
        files = disk_glob(path_folder(place), "*.pyc");
    texts_add(&files, place);
    EACH (file, files)
        file_remove(*file);
}
