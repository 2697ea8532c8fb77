#include "report/watch/libraries.h"

#include <stdlib.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/base/map.h"
#include "report/base/path.h"
#include "report/base/watchdog.h"
#include "report/watch/process/procfs.h"
#include "tracer/loader/elf_file.h"

struct mapping {
    uint64_t start, end;
    bool code;
    const char *file;
};
typedef LIST(struct mapping) mapping_list;

/* Those of files, by their addresses. */
static mapping_list mappings_read(int pid)
{
    mapping_list mappings = {0};
    text_list lines = texts_split(procfs_read(pid, "maps").bytes, "\n");
    EACH (line, lines) {
        char *rest;
        struct mapping mapping = {strtoull(*line, &rest, 16), .file = strchr(*line, '/')};
        mapping.end = strtoull(rest + 1, &rest, 16);
        mapping.code = text_starts(rest, " r-x") || text_starts(rest, " rwx");
        if (mapping.file)
            *LIST_ADD(mappings) = mapping;
    }
    return mappings;
}

static int compare_address(const void *address, const void *item)
{
    const struct mapping *mapping = item;
    return (*(const uint64_t *)address >= mapping->end) -
           (*(const uint64_t *)address < mapping->start);
}

/* The loader serves the first file that names a library, and the later ones find it loaded. */
static void needs_note(struct map *needers, const text_list *names, const char *file)
{
    EACH (name, *names)
        if (!map_get(needers, *name))
            map_put(needers, *name)->value = (void *)file;
}

static void link_map_take(struct held_libraries *held, const struct image *image, int pid,
                          const mapping_list *mappings, const char *program)
{
    struct remote remote;
    if (!remote_open(&remote, pid))
        return;
    const char *folder = text_or(procfs_link(pid, "cwd"), "/");
    struct map needers = {0};
    linked_list objects = image_objects(image, &remote);
    EACH (object, objects) {
        const struct mapping *mapping = bsearch(&object->dynamic, mappings->items, mappings->count,
                                                sizeof *mapping, compare_address);
        const char *name = remote_text(&remote, object->name, PATH_MAX);
        if (!mapping || !name)
            continue;
        const char *path = *name ? path_join(folder, name) : program;
        const char *requested = link_map_requested(&remote, object);
        if (*name)
            *LIST_ADD(held->list) = (struct held_library){
                requested, requested ? map_get(&needers, requested) : NULL, path, mapping->file};
        text_list needed = link_map_needed(&remote, object);
        needs_note(&needers, &needed, path);
        held->source = SNAPSHOT_LINK_MAP;
    }
    remote_close(&remote);
}

/* A library is opened by its soname, which is often a link beside it. */
static struct held_library file_take(struct map *needers, int pid, const char *real)
{
    struct held_library library = {.path = real, .real = real};
    const char *seen_from_here = text_format("/proc/%d/root%s", pid, real);
    if (!watchdog_admit(real))
        return library;
    struct elf_file file;
    elf_file_open(&file, seen_from_here);
    library.requested = text_copy(file.soname);
    const char *link = file.soname ? path_join(path_folder(real), file.soname) : NULL;
    if (link && text_equal(disk_real_path(link), real))
        library.path = link;
    text_list needed = {0};
    for (size_t i = 0; elf_file_needed(&file, i); i++)
        texts_add(&needed, text_copy(elf_file_needed(&file, i)));
    needs_note(needers, &needed, library.path);
    elf_file_close(&file);
    return library;
}

/* Where the memory is refused, the list of mappings often is not. Later files lie lower. */
static void mappings_take(struct held_libraries *held, int pid, const mapping_list *mappings,
                          const char *program)
{
    struct map needers = {0}, seen = {0};
    for (size_t i = mappings->count; i-- > 0;) {
        const struct mapping *mapping = &mappings->items[i];
        if (!mapping->code || map_get(&seen, mapping->file))
            continue;
        map_put(&seen, mapping->file)->value = held;
        struct held_library library = file_take(&needers, pid, mapping->file);
        if (!text_equal(library.real, program))
            *LIST_ADD(held->list) = library;
    }
    EACH (library, held->list) {
        library->by = library->requested ? map_get(&needers, library->requested) : NULL;
        library->requested = library->by ? library->requested : NULL;
    }
    held->source = SNAPSHOT_MAPPINGS;
}

struct held_libraries libraries_read(const struct image *image, int pid, const char *program)
{
    struct held_libraries held = {.source = SNAPSHOT_NOTHING};
    mapping_list mappings = mappings_read(pid);
    if (!mappings.count)
        return held;
    link_map_take(&held, image, pid, &mappings, program);
    if (held.source != SNAPSHOT_LINK_MAP)
        mappings_take(&held, pid, &mappings, program);
    return held;
}
