/* Files that a package lists and that are gone, and source files that two packages list. */
#include <stdlib.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/package_files.h"
#include "report/packages/audit/checks.h"
#include "report/packages/metadata.h"

/* The packages of a namespace each bring an __init__.py that says next to nothing. */
enum { LARGEST_NAMESPACE_FILE = 1000 };

struct walk {
    const struct audit *audit;
    struct map folders; /* from a path to the names in it; one listing is cheaper than many stats */
    struct map sources; /* from a path in a folder that packages share to its first claim */

    struct installed *package;
    bool shares;        /* it has a folder or a module in common with another */
    const char *folder; /* of the last file, relative to the site */
    const text_list *names;
    const char *lost;
};

static int compare_with_name(const void *name, const void *item)
{
    return strcmp(name, *(const char *const *)item);
}

/* Wheels let stray modules such as `utils` or `build_backend` slip in, which nothing imports. */
static bool top_is_own(const struct installed *installed, const char *path)
{
    const char *top = metadata_normal_name(text_slice(path, strcspn(path, "/.")));
    const char *name = installed->package.name;
    return installed->folders.count + installed->modules.count == 1 || text_has(name, top) ||
           text_has(top, text_slice(name, strcspn(name, "-")));
}

/* NULL for a folder that holds no code which a program imports. */
static const text_list *names_in(struct walk *walk, const char *folder)
{
    if (text_starts(folder, "..") || path_is_beside_code(folder))
        return NULL;
    struct map_entry *entry =
        map_put(&walk->folders, path_join(walk->package->package.site, folder));
    if (!entry->value) {
        entry->value = NEW(text_list);
        *(text_list *)entry->value = disk_list(entry->key);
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

static bool is_namespace_file(const struct listed_file *file)
{
    return text_ends(file->path, "/__init__.py") && file->size <= LARGEST_NAMESPACE_FILE;
}

/* Uninstalling one package of a namespace, as any of NVIDIA's wheels for CUDA 12, takes the
 * __init__.py of them all. Python imports a folder that has none, so that is no loss if the file
 * was empty or only declared the namespace. */
static bool is_needless(const struct walk *walk, const struct listed_file *file)
{
    bool at_top = strchr(file->path, '/') == strrchr(file->path, '/');
    return is_namespace_file(file) && file->hash && walk->names->count &&
           (!file->size || (walk->shares && at_top));
}

static void source_claim(struct walk *walk, const struct listed_file *listed)
{
    struct listed_file *file = NEW(struct listed_file);
    *file = (struct listed_file){path_join(walk->package->package.site, listed->path),
                                 text_copy(listed->hash), listed->size};
    struct claim claim = {walk->package, file};
    struct map_entry *entry = map_put(&walk->sources, file->path);
    const struct claim *first = entry->value;
    const struct stack_role *roles = walk->audit->roles;
    if (!first)
        *(struct claim *)(entry->value = NEW(struct claim)) = claim;
    else if (first->owner != claim.owner && !text_equal(first->file->hash, file->hash) &&
             !(is_namespace_file(file) && is_namespace_file(first->file)) &&
             (top_is_own(first->owner, listed->path) || top_is_own(claim.owner, listed->path)) &&
             (roles[first->owner->number].needed || roles[claim.owner->number].needed)) {
        index_add_source_claim(walk->audit->index, *first);
        index_add_source_claim(walk->audit->index, claim);
    }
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
        (!text_ends(name, ".py") || top_is_own(walk->package, file->path)))
        walk->lost = text_copy(file->path);
    if (walk->shares && text_ends(name, ".py"))
        source_claim(walk, file);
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

conflict_list audit_listed_files(const struct audit *audit)
{
    conflict_list found = {0};
    struct walk walk = {.audit = audit};
    EACH (each, audit->packages) {
        if ((*each)->conda_record)
            continue;
        if (has_lost_project(*each) && audit->roles[(*each)->number].needed &&
            found.count < MOST_FAULTS)
            *LIST_ADD(found) =
                (struct conflict){CONFLICT_LOST_FILE, .provider = party_of_installed(*each),
                                  .folder = (*each)->package.source};
        walk.package = *each;
        walk.shares = index_shares_folder(audit->index, *each);
        walk.folder = walk.lost = NULL;
        installed_visit_code(*each, file_visit, &walk);
        if (walk.lost && found.count < MOST_FAULTS && list_is_binding(*each))
            *LIST_ADD(found) = loss_of(*each, walk.lost);
    }
    return found;
}
