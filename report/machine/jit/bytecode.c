#include "report/machine/jit/bytecode.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/frameworks.h"
#include "report/packages/index.h"
#include "report/packages/site.h"

/* An import reads only a part of a package. This rate is of all its source, and was taken from
 * PyTorch and vLLM. */
static const double package_bytes_per_second = 12e6;

enum { LEAST_PACKAGE_BYTES = 3000000, MOST_FILES = 50000, DEEPEST_FOLDER = 12 };

static const char *variable_of(const struct cache_user *user, const char *name)
{
    const char *value = settings_get(&user->variables, name);
    return value && *value ? value : NULL;
}

const char *bytecode_root(const struct folder_view *view, const char *source)
{
    if (python_site_of(source))
        return python_site_of(source);
    const char *library = strstr(source, "/lib/python3.");
    const char *end = library ? strchr(library + strlen("/lib/"), '/') : NULL;
    if (end)
        return text_slice(source, (size_t)(end - source));
    const char *root = source;
    while (strlen(path_folder(root)) > 1 &&
           disk_has(folder_view_path(view, path_join(path_folder(root), "__init__.py"))))
        root = path_folder(root);
    return root;
}

static const char *folder_for(const struct cache_user *user, const char *source)
{
    const char *prefix = variable_of(user, BYTECODE_PREFIX_VARIABLE);
    return prefix ? path_tidy(text_format("%s%s", path_join(text_or(user->cwd, "/"), prefix),
                                          path_folder(source)))
                  : path_join(path_folder(source), "__pycache__");
}

/* `tag` is a pattern for what stands between the module's name and ".pyc". */
static text_list files_for(const struct cache_user *user, const char *source, const char *tag)
{
    const char *name = path_base(source);
    return disk_glob(folder_view_path(&user->view, folder_for(user, source)),
                     text_format("%.*s.%s.pyc", (int)strcspn(name, "."), name, tag));
}

struct bytecode_use bytecode_survey(const struct cache_user *user, const char *root,
                                    const char *source)
{
    const char *off = variable_of(user, BYTECODE_OFF_VARIABLE);
    struct folder_state state = folder_look(&user->view, folder_for(user, source));
    struct cache_use spares = {0};
    if (state.refusal || state.storage)
        cache_spares_find(&spares, user);
    return (struct bytecode_use){
        .root = root,
        .prefix = variable_of(user, BYTECODE_PREFIX_VARIABLE),
        .turned_off = off && !text_equal(off, "0"),
        .refusal = state.refusal,
        .storage = state.storage,
        .own_mounts = user->view.root != NULL,
        .spare = spares.spare,
    };
}

bool bytecode_was_stored(const struct cache_user *user, const char *source, time_t since)
{
    struct stat status;
    text_list files = files_for(user, source, "*");
    EACH (file, files)
        if (disk_stat(*file, &status) && status.st_mtime >= since)
            return true;
    return false;
}

/* PEP 552: bytecode goes by its source's hash, which we trust, or by its time and size. An image
 * or an archive that resets the times of files leaves all of it stale. */
static bool is_current(const char *file, const struct stat *source)
{
    struct {
        uint32_t magic, by_hash, time, size;
    } head;
    int descriptor = open(file, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool whole = read(descriptor, &head, sizeof head) == sizeof head;
    close(descriptor);
    return whole && (head.by_hash || (head.time == (uint32_t)source->st_mtime &&
                                      head.size == (uint32_t)source->st_size));
}

static bool lacks_bytecode(const struct cache_user *user, const char *source)
{
    struct stat status;
    if (!disk_stat(source, &status))
        return false;
    const char *minor = text_between(source, "/python3.", "/");
    text_list files = files_for(user, source, minor ? text_format("*-3%d*", atoi(minor)) : "*");
    EACH (file, files)
        if (is_current(*file, &status))
            return false;
    return true;
}

static int64_t source_bytes(const char *folder, int depth, size_t *files)
{
    int64_t bytes = 0;
    struct stat status;
    text_list names = disk_list(folder);
    EACH (name, names) {
        if (++*files > MOST_FILES)
            break;
        const char *path = path_join(folder, *name);
        if (text_ends(*name, ".py"))
            bytes += disk_stat(path, &status) ? status.st_size : 0;
        else if (!strchr(*name, '.') && depth < DEEPEST_FOLDER &&
                 !text_has_word("include __pycache__", *name))
            bytes += source_bytes(path, depth + 1, files);
    }
    return bytes;
}

static bool needs_framework(const struct installed *installed)
{
    EACH (need, installed->needs)
        if (!need->extra && framework_of_package(need->name))
            return true;
    return false;
}

static void package_predict(struct facts *facts, const struct cache_user *user,
                            const struct installed *installed, size_t *files)
{
    EACH (folder, installed->folders) {
        const char *source = path_join(*folder, "__init__.py");
        int64_t bytes = lacks_bytecode(user, source) ? source_bytes(*folder, 0, files) : 0;
        if (bytes < LEAST_PACKAGE_BYTES)
            continue;
        struct bytecode_use *use = LIST_ADD(facts->jit.bytecode);
        *use = bytecode_survey(user, bytecode_root(&user->view, source), source);
        use->package = installed->package.name;
        use->ns = (int64_t)((double)bytes / package_bytes_per_second * 1e9);
    }
}

void bytecode_predict(struct facts *facts, const struct cache_user *user)
{
    size_t files = 0;
    EACH (each, facts->index->packages)
        if (!(*each)->stale && index_is_visible(facts->index, *each) &&
            (framework_of_package((*each)->package.name) || needs_framework(*each)))
            package_predict(facts, user, *each, &files);
}
