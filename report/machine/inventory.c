#include "report/machine/inventory.h"

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/system_libraries.h"
#include "report/machine/known_folders.h"
#include "report/packages/index.h"
#include "report/packages/origin.h"
#include "report/packages/python.h"
#include "tracer/gpu/catalog.h"

enum { SEARCH_DEPTH = 4, WIDEST_LEVEL = 200 };

struct sighting {
    const char *path;
    bool searched, among_others;
};

struct inventory {
    struct facts *facts;
    struct origins origins;
    struct map seen_folders, seen_files;
    LIST(struct sighting) sightings;
    struct map wanted;  /* the stems of the names that some load lacked */
    text_list required; /* folders in which the packages that an asker requires have such a name */
};

static void sighting_add(struct inventory *inventory, struct sighting sighting)
{
    if (text_starts(sighting.path, "/") && map_add_once(&inventory->seen_files, sighting.path))
        *LIST_ADD(inventory->sightings) = sighting;
}

static void copy_add(struct inventory *inventory, const struct sighting *sighting)
{
    struct copy copy = origin_identify(&inventory->origins, sighting->path);
    if (copy.state == ELF_ABSENT)
        return;
    copy.searched = sighting->searched;
    copy.among_others = sighting->among_others;
    /* Of other environments than the job's, only the GPU packages are read. */
    const struct python *python = facts_python(inventory->facts, copy.real);
    if (!copy.package && python && texts_have(&python->sites, copy.installation)) {
        const struct installed *owner = index_owner(inventory->facts->index, copy.real);
        copy.package = owner ? owner->package.name : NULL;
    }
    *LIST_ADD(inventory->facts->copies) = copy;
}

static const char *stem_of(const char *path)
{
    struct library_name name;
    return path && library_name_parse(path, &name) ? text_slice(name.stem, name.stem_length) : NULL;
}

static void want(struct inventory *inventory, const char *path)
{
    const char *stem = stem_of(path);
    if (stem)
        map_put(&inventory->wanted, stem)->value = inventory;
}

static bool is_wanted(const struct inventory *inventory, const char *name)
{
    return map_get(&inventory->wanted, stem_of(name)) || catalog_find(name);
}

/* What would displace the program's own if this folder were put on its path. */
static bool holds_others(const text_list *names)
{
    EACH (name, *names)
        if (library_name_parse(*name, &(struct library_name){0}) && !catalog_find(*name) &&
            !text_starts(*name, "libnv") && !text_starts(*name, "libcu"))
            return true;
    return false;
}

static void folder_scan(struct inventory *inventory, const char *folder, bool searched)
{
    const char *real = disk_real_path(folder);
    if (!real || !map_add_once(&inventory->seen_folders, real))
        return;
    /* A wheel's FFmpeg or OpenMP is cut down to that wheel's needs. */
    bool is_private = python_site_of(real) && !texts_have(&inventory->required, folder);
    text_list names = disk_list(real);
    bool among_others = holds_others(&names);
    EACH (name, names)
        if (is_wanted(inventory, *name) && !(is_private && system_library_find(*name)))
            sighting_add(inventory,
                         (struct sighting){path_join(folder, *name), searched, among_others});
}

static void retrace_note(struct inventory *inventory, const struct retrace *retrace,
                         text_list *folders, text_list *files)
{
    want(inventory, retrace->missing.provider);
    EACH (lookup, retrace->lookups) {
        if (!lookup->found) {
            want(inventory, lookup->name);
            text_list listed =
                index_files_for(inventory->facts->index, lookup->requester, lookup->name);
            EACH (file, listed) {
                texts_add_once(folders, path_folder(*file));
                texts_add_once(&inventory->required, path_folder(*file));
            }
        }
        EACH (place, lookup->places) {
            texts_add_once(folders, place->folder);
            if (place->state != ELF_ABSENT && is_wanted(inventory, lookup->name))
                texts_add_once(files, place->path);
        }
    }
}

/* A folder given to --search may be an installation, or hold several, a few levels down. */
static text_list searched_folders(const text_list *search)
{
    text_list folders = {0};
    EACH (given, *search) {
        text_list level = {0};
        texts_add_once(&level, disk_real_path(*given));
        for (int depth = 0; depth <= SEARCH_DEPTH && (depth <= 1 || level.count <= WIDEST_LEVEL);
             depth++) {
            text_list below = {0};
            EACH (folder, level) {
                known_folders_below(&folders, *folder);
                text_list children = disk_glob(*folder, "*");
                EACH (child, children)
                    if (!text_has(path_base(*child), ".so") && disk_has_folder(*child))
                        texts_add(&below, *child);
            }
            level = below;
        }
    }
    return folders;
}

void inventory_take(struct facts *facts, const job_list *jobs, const text_list *search)
{
    struct inventory inventory = {.facts = facts};
    text_list folders = searched_folders(search), files = {0};
    size_t searched = folders.count;

    known_folders_of_jobs(&folders, facts, jobs);
    EACH (job, *jobs)
        EACH (file, job->files)
            if (catalog_find(*file))
                texts_add_once(&files, *file);
    retrace_note(&inventory, &facts->program.start, &folders, &files);
    EACH (retrace, facts->retraces)
        retrace_note(&inventory, retrace, &folders, &files);
    known_folders_of_machine(&folders, facts);

    for (size_t i = 0; i < folders.count; i++)
        folder_scan(&inventory, folders.items[i], i < searched);

    /* The loader may have reached a file by another path than the scan did. */
    EACH (file, files)
        sighting_add(&inventory, (struct sighting){.path = *file});

    text_list paths = {0};
    EACH (sighting, inventory.sightings)
        texts_add(&paths, sighting->path);
    origins_read_files(&inventory.origins, &paths);
    EACH (sighting, inventory.sightings)
        copy_add(&inventory, sighting);
}
