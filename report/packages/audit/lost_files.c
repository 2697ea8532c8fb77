/* Files that a package lists and that are gone. */
#include <stdlib.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/base/parallel.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/packages/audit/checks.h"
#include "report/packages/audit/listed_paths.h"

struct walk {
    const struct installed *package;
    bool shares;        /* it has a folder or a module in common with another */
    struct map folders; /* from a path to the names in it; one listing is cheaper than many stats */
    const char *folder; /* of the last file, relative to the site */
    const text_list *names;
    const char *lost;
};

static int compare_with_name(const void *name, const void *item)
{
    return strcmp(name, *(const char *const *)item);
}

/* NULL for a folder that holds no code which a program imports. */
static const text_list *names_in(struct walk *walk, const char *folder)
{
    if (!listed_path_is_imported(folder))
        return NULL;
    struct map_entry *entry = map_put(&walk->folders, folder);
    if (!entry->value) {
        entry->value = NEW(text_list);
        *(text_list *)entry->value = disk_list(path_join(walk->package->package.site, folder));
    }
    return entry->value;
}

static bool names_have(const text_list *names, const char *name)
{
    return names->count &&
           bsearch(name, names->items, names->count, sizeof *names->items, compare_with_name);
}

/* What a program is surest to import is the file to name. */
static int loss_weight(const char *path)
{
    return !path ? 0 : text_ends(path, "/__init__.py") ? 3 : text_ends(path, ".py") ? 2 : 1;
}

/* Uninstalling one package of a namespace, as any of NVIDIA's wheels for CUDA 12, takes the
 * __init__.py of them all. Python imports a folder that has none, so that is no loss if the file
 * was empty or only declared the namespace. */
static bool is_needless(const struct walk *walk, const struct listed_file *file)
{
    bool at_top = strchr(file->path, '/') == strrchr(file->path, '/');
    return listed_file_may_declare_namespace(file) && file->hash && walk->names->count &&
           (!file->size || (walk->shares && at_top));
}

static void file_visit(const struct listed_file *file, void *data)
{
    struct walk *walk = data;
    const char *name = path_base(file->path);
    size_t length = (size_t)(name - file->path);
    if (!walk->folder || strncmp(walk->folder, file->path, length) != 0 || walk->folder[length])
        walk->names = names_in(walk, walk->folder = text_slice(file->path, length));
    if (!walk->names)
        return;
    /* An image may keep a module's bytecode in place of its source. */
    if (!names_have(walk->names, name) && !names_have(walk->names, text_format("%sc", name)) &&
        loss_weight(file->path) > loss_weight(walk->lost) && !is_needless(walk, file) &&
        (!text_ends(name, ".py") || listed_path_is_own(walk->package, file->path)))
        walk->lost = text_copy(file->path);
}

/* conda and the distributions rearrange a wheel's files, and leave its list as it was. */
static bool list_is_binding(const struct installed *installed)
{
    const char *installer = installed_package(installed).installer;
    return installer && !text_has_word("conda debian dpkg rpm", installer);
}

static struct conflict loss_of(struct installed *installed, const char *file)
{
    const char *module = text_replace(text_slice(file, strcspn(file, ".")), "/__init__", "");
    return (struct conflict){CONFLICT_LOST_FILE, .provider = party_of_installed(installed),
                             .name = text_replace(module, "/", "."),
                             .file = path_join(installed->package.site, file)};
}

/* An editable install lists only its pointers, which outlive the folder that they name. */
static bool has_lost_project(const struct installed *installed)
{
    const struct package *package = &installed->package;
    return package->route == ROUTE_EDITABLE && package->source && !disk_has(package->source) &&
           !installed->projects.count && !installed->folders.count && !installed->modules.count;
}

static void package_walk(size_t index, void *walks)
{
    struct walk *walk = (struct walk *)walks + index;
    if (!walk->package->conda_record)
        installed_visit_code(walk->package, file_visit, walk);
}

conflict_list audit_lost_files(const struct audit *audit)
{
    LIST(struct walk) walks = {0};
    EACH (each, audit->packages)
        *LIST_ADD(walks) =
            (struct walk){*each, .shares = index_shared_tops(audit->index, *each).count};
    parallel_run(walks.count, package_walk, walks.items);

    conflict_list found = {0};
    for (size_t i = 0; i < walks.count && found.count < MOST_FAULTS; i++) {
        struct installed *installed = audit->packages.items[i];
        if (!installed->conda_record && has_lost_project(installed) &&
            audit->roles[installed->number].needed)
            *LIST_ADD(found) =
                (struct conflict){CONFLICT_LOST_FILE, .provider = party_of_installed(installed),
                                  .folder = installed->package.source};
        if (walks.items[i].lost && list_is_binding(installed))
            *LIST_ADD(found) = loss_of(installed, walks.items[i].lost);
    }
    return found;
}
