#include "report/packages/index.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/parallel.h"
#include "report/base/path.h"
#include "report/base/pep440.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/packages/site.h"
#include "tracer/gpu/catalog.h"

static void *list_at(struct map *map, const char *key)
{
    struct map_entry *entry = map_put(map, key);
    if (!entry->value)
        entry->value = NEW(installed_list); /* every LIST has this layout */
    return entry->value;
}

static void list_add(struct map *map, const char *key, struct installed *installed)
{
    installed_list *list = list_at(map, key);
    *LIST_ADD(*list) = installed;
}

static bool first_visit(struct map *visited, const char *folder)
{
    struct map_entry *entry = map_put(visited, folder);
    bool first = !entry->value;
    entry->value = visited;
    return first;
}

static void package_add(struct package_index *index, struct installed *installed)
{
    installed->number = index->packages.count;
    *LIST_ADD(index->packages) = installed;
    EACH (file, installed->compiled) {
        claim_list *claims = list_at(&index->claims, file->path);
        if (!claims->count || claims->items[claims->count - 1].owner != installed)
            *LIST_ADD(*claims) = (struct claim){installed, file};
    }
}

void index_add_source_claim(struct package_index *index, struct claim claim)
{
    claim_list *claims = list_at(&index->claims, claim.file->path);
    if (claims->count && claims->items[0].owner == claim.owner)
        return;
    *LIST_ADD(*claims) = claim;
    *LIST_ADD(claim.owner->shared_sources) = *claim.file;
}

text_list index_shared_tops(const struct package_index *index, const struct installed *installed)
{
    text_list tops = texts_joined(installed->folders, installed->modules), shared = {0};
    EACH (top, tops) {
        const installed_list *owners = map_get(&index->folders, *top);
        if (owners && owners->count > 1)
            texts_add(&shared, *top);
    }
    return shared;
}

static void modules_add(struct package_index *index, struct installed *installed)
{
    list_add(&index->by_name, installed->package.name, installed);
    EACH (folder, installed->folders)
        list_add(&index->folders, *folder, installed);
    EACH (file, installed->modules)
        list_add(&index->folders, *file, installed);
    EACH (folder, installed->projects)
        if (!texts_have(&installed->folders, *folder))
            list_add(&index->folders, *folder, installed);
}

/* conda describes its Python packages twice. They go by their Python names, with conda's lists. */
static bool conda_merge(struct installed *conda, const struct installed *python)
{
    const char *installer = installed_package(python).installer;
    if (conda->metadata || text_equal(installer, "pip") || text_equal(installer, "uv"))
        return false;
    conda->metadata = python->metadata;
    conda->gpu_requirements = python->gpu_requirements;
    conda->folders = python->folders;
    conda->modules = python->modules;
    conda->package.name = python->package.name;
    conda->package.site = python->package.site;
    /* A build often reports a version from its source tree, such as 0.0.0 or 2.5.1.post108. */
    if (version_compare(python->package.version, conda->package.version) == 0)
        conda->package.version = python->package.version;
    return true;
}

/* `pip install --target --upgrade` leaves the old release's metadata beside the new one's. */
static void stale_mark(const struct package_index *index, struct installed *installed)
{
    const installed_list *namesakes = map_get(&index->by_name, installed->package.name);
    struct installed *last = namesakes ? namesakes->items[namesakes->count - 1] : NULL;
    if (!last || last->stale || !text_equal(last->package.site, installed->package.site))
        return;
    bool newer = pep440_compare(installed->package.version, last->package.version) > 0;
    struct installed *kept = newer ? installed : last;
    EACH (file, installed->compiled) {
        const claim_list claims = index_claims(index, file->path);
        const struct claim *winner = claims.count > 1 ? claims_winner(&claims) : NULL;
        kept =
            winner && (winner->owner == installed || winner->owner == last) ? winner->owner : kept;
    }
    (kept == last ? installed : last)->stale = true;
}

struct site_reading {
    const char *site;
    text_list entries;
    struct installed **packages; /* one for each entry; NULL if that describes none */
};

static void entry_read(size_t index, void *data)
{
    const struct site_reading *reading = data;
    reading->packages[index] = installed_read(reading->site, reading->entries.items[index]);
}

void index_add_site(struct package_index *index, const char *site)
{
    if (!first_visit(&index->roots, site))
        return;
    if (text_ends(site, "/site-packages"))
        index_add_conda(index, path_tidy(path_join(site, "../../..")));
    struct site_reading reading = {site, .entries = disk_list(site)};
    reading.packages = memory_alloc(reading.entries.count * sizeof(struct installed *));
    parallel_run(reading.entries.count, entry_read, &reading);
    for (size_t i = 0; i < reading.entries.count; i++) {
        struct installed *installed = reading.packages[i];
        if (!installed)
            continue;
        struct installed *conda = map_get(&index->by_metadata, installed->metadata);
        if (conda && conda_merge(conda, installed)) {
            modules_add(index, conda);
            continue;
        }
        /* A further Python package of one conda package, whose files are that one's. */
        if (conda && text_equal(installed_package(installed).installer, "conda"))
            installed->compiled.count = 0;
        package_add(index, installed);
        stale_mark(index, installed);
        modules_add(index, installed);
    }
}

void index_add_conda(struct package_index *index, const char *prefix)
{
    const char *folder = path_join(prefix, "conda-meta");
    if (!first_visit(&index->roots, folder))
        return;
    text_list entries = disk_list(folder), sites = {0};
    EACH (entry, entries) {
        text_list metadata_folders = {0};
        struct installed *installed = installed_read_conda(prefix, *entry, &metadata_folders);
        if (!installed)
            continue;
        package_add(index, installed);
        list_add(&index->by_conda_name, path_join(folder, installed->package.name), installed);
        EACH (metadata, metadata_folders) {
            map_put(&index->by_metadata, *metadata)->value = installed;
            texts_add_once(&sites, path_folder(*metadata));
        }
    }
    EACH (site, sites)
        if (text_equal(disk_real_path(*site), *site))
            index_add_site(index, *site);
}

void index_add_search_order(struct package_index *index, const text_list *sites)
{
    *LIST_ADD(index->search_orders) = *sites;
}

claim_list index_claims(const struct package_index *index, const char *path)
{
    const claim_list *all = map_get(&index->claims, path);
    if (!all || all->count == 1)
        return all ? *all : (claim_list){0};
    claim_list claims = {0};
    EACH (claim, *all)
        if (!claim->owner->stale)
            *LIST_ADD(claims) = *claim;
    return claims;
}

const struct claim *claims_winner(const claim_list *claims)
{
    struct stat status;
    const struct claim *winner = NULL;
    if (!claims->count || !disk_stat(claims->items[0].file->path, &status))
        return NULL;
    EACH (claim, *claims) {
        if (installed_size(claim->owner, claim->file) != status.st_size)
            continue;
        if (winner)
            return NULL;
        winner = claim;
    }
    return winner;
}

static bool holds_metadata(const char *folder)
{
    text_list names = disk_list(folder);
    EACH (name, names)
        if (text_ends(*name, ".dist-info"))
            return true;
    return false;
}

/* A program may add any folder to its path. The top of the file system holds no packages, and
 * listing it can wake an automounter. */
static void surroundings_read(struct package_index *index, const char *path)
{
    const char *site = python_site_of(path);
    if (site) {
        index_add_site(index, site);
        return;
    }
    for (const char *folder = path_folder(path); !text_equal(folder, "/");
         folder = path_folder(folder)) {
        if (!first_visit(&index->searched, folder) || map_get(&index->roots, folder))
            return;
        if (disk_has_folder(path_join(folder, "conda-meta"))) {
            index_add_conda(index, folder);
            return;
        }
        if (strchr(folder + 1, '/') && !text_starts(folder, "/usr/lib") && holds_metadata(folder)) {
            index_add_site(index, folder);
            return;
        }
    }
}

/* A file that was built in place is the package's whose folder it is in. A project's folder may
 * hold a whole environment, which is not the project's. */
static struct installed *owner_by_folder(const struct package_index *index, const char *path)
{
    for (const char *folder = path_folder(path); !text_equal(folder, "/");
         folder = path_folder(folder)) {
        const installed_list *owners = map_get(&index->folders, folder);
        struct installed *owner = NULL;
        for (size_t i = 0; owners && i < owners->count; i++) {
            if (owner && !owners->items[i]->stale)
                return NULL;
            owner = owners->items[i]->stale ? owner : owners->items[i];
        }
        if (owners || map_get(&index->roots, folder) || text_ends(folder, "/.venv") ||
            disk_has_folder(path_join(folder, "conda-meta")))
            return owner;
    }
    return NULL;
}

struct installed *index_lister(const struct package_index *index, const char *site,
                               const char *start, const char **file)
{
    const installed_list *sharers =
        map_get(&index->folders, path_join(site, text_slice(start, strcspn(start, "/,"))));
    for (size_t i = 0; sharers && i < sharers->count; i++)
        if (!sharers->items[i]->stale && (*file = installed_lists(sharers->items[i], start)))
            return sharers->items[i];
    return NULL;
}

/* Source files are too many to keep, so a list is read only for a folder that several share. */
static struct installed *owner_of_unclaimed(const struct package_index *index, const char *path)
{
    const installed_list *of_module =
        text_ends(path, ".py") ? map_get(&index->folders, path) : NULL;
    struct installed *owner = of_module ? of_module->items[0] : owner_by_folder(index, path);
    const char *site = python_site_of(path), *file;
    return owner || !site || !text_ends(path, ".py")
               ? owner
               : index_lister(index, site, text_format("%s,", path_below(path, site)), &file);
}

static struct installed *owner_at(struct package_index *index, const char *path)
{
    surroundings_read(index, path);
    claim_list claims = index_claims(index, path);
    const struct claim *winner = claims.count > 1 ? claims_winner(&claims) : NULL;
    return winner         ? winner->owner
           : claims.count ? claims.items[0].owner
                          : owner_of_unclaimed(index, path);
}

/* A link counts by its target. But where uv installs by links, they lead into its cache. */
struct installed *index_owner(struct package_index *index, const char *path)
{
    const char *folder = text_starts(path, "/") ? disk_real_path(path_folder(path)) : NULL;
    if (!folder)
        return NULL;
    path = path_join(folder, path_base(path));
    const char *real = disk_link_target(path) ? disk_real_path(path) : NULL;
    bool in_site = python_site_of(path);
    struct installed *owner = owner_at(index, real && !in_site ? real : path);
    return owner || !real ? owner : owner_at(index, in_site ? real : path);
}

struct installed *index_find(const struct package_index *index, const char *site, const char *name)
{
    const installed_list *namesakes = map_get(&index->by_name, name);
    for (size_t i = 0; namesakes && i < namesakes->count; i++)
        if (!namesakes->items[i]->stale && text_equal(namesakes->items[i]->package.site, site))
            return namesakes->items[i];
    return NULL;
}

/* A site that a program adds by itself goes first, and sees the packages of the first Python. */
static struct installed *find_for_site(const struct package_index *index, const char *site,
                                       const char *name)
{
    const text_list *order = NULL;
    EACH (each, index->search_orders)
        if (!order && texts_have(each, site))
            order = each;
    struct installed *found = order ? NULL : index_find(index, site, name);
    order = order ? order : index->search_orders.items;
    for (size_t i = 0; order && !found && i < order->count; i++)
        found = index_find(index, order->items[i], name);
    return found;
}

struct installed *index_resolve(const struct package_index *index, const struct installed *requirer,
                                const char *name)
{
    if (!requirer->conda_record)
        return find_for_site(index, requirer->package.site, name);
    const installed_list *found =
        map_get(&index->by_conda_name, path_join(path_folder(requirer->conda_record), name));
    return found ? found->items[0] : NULL;
}

static void namesakes_add(text_list *files, const struct installed *installed, const char *name)
{
    if (installed)
        EACH (file, installed->compiled)
            if (library_same_stem(file->path, name) && !text_has(file->path, "/stubs/"))
                texts_add_once(files, file->path);
}

text_list index_files_for(struct package_index *index, const char *needer, const char *name)
{
    text_list files = {0};
    const struct installed *owner = index_owner(index, needer);
    namesakes_add(&files, owner, name);
    if (owner)
        EACH (need, owner->needs)
            namesakes_add(&files, index_resolve(index, owner, need->name), name);
    return files;
}

bool index_is_project(const struct package_index *index, const char *folder)
{
    const installed_list *owners = map_get(&index->folders, folder);
    return owners && owners->items[0]->package.route == ROUTE_EDITABLE;
}

bool index_is_visible(const struct package_index *index, const struct installed *installed)
{
    return !installed->metadata ||
           find_for_site(index, installed->package.site, installed->package.name) == installed;
}

/* conda's record of a package outlives pip's replacing of it, and then has no metadata. */
struct installed *index_twin(const struct package_index *index, const struct installed *installed)
{
    const struct package *own = &installed->package;
    EACH (each, index->packages) {
        const struct package *other = &(*each)->package;
        if (text_equal(other->name, own->name) && !text_equal(other->version, own->version) &&
            ((*each)->metadata ? text_equal(other->site, own->site)
                               : path_within(own->site, other->site)))
            return *each;
    }
    return NULL;
}
