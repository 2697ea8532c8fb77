#include "report/machine/loads/retrace.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/watchdog.h"
#include "report/machine/loads/search_context.h"
#include "tracer/gpu/catalog.h"
#include "tracer/loader/walk.h"

static const struct search_object *object_of(struct scene *scene, const char *path,
                                             const char *loader)
{
    struct search_object *object = map_get(&scene->by_path, path);
    if (object || !path)
        return object ? object : scene->context.program;

    object = NEW(struct search_object);
    *object = (struct search_object){.path = path, .loader = map_get(&scene->by_path, loader)};
    map_put(&scene->by_path, path)->value = object;
    if (!watchdog_admit(path))
        return object;
    const struct elf_file *file = scene->context.memory->file(scene->context.memory, path);
    object->rpath = file->rpath;
    object->runpath = file->runpath;
    object->no_default_folders = file->no_default_folders;
    if (file->soname && !map_get(&scene->by_name, file->soname))
        map_put(&scene->by_name, file->soname)->value = (void *)path;
    return object;
}

struct scene scene_start(struct search_memory *memory, const char *program,
                         const char *library_path)
{
    struct scene scene = {.context = search_context_make(memory, library_path, NULL)};
    scene.context.program = object_of(&scene, text_or(program, "/"), NULL);
    return scene;
}

void scene_add(struct scene *scene, const char *path, const char *name, const char *loader)
{
    object_of(scene, path, loader);
    if (name && !map_get(&scene->by_name, name))
        map_put(&scene->by_name, name)->value = (void *)path;
}

struct visit {
    struct lookup *lookup;
    bool ended;
};

static bool step_record(const struct search_step *step, void *data)
{
    struct visit *visit = data;
    struct lookup *lookup = visit->lookup;
    if (visit->ended && step->state == ELF_ABSENT)
        return true;
    *LIST_ADD(lookup->places) = (struct place){
        .source = step->source,
        .owner = step->owner ? text_copy(step->owner->path) : NULL,
        .folder = step->folder ? path_tidy(step->folder) : NULL,
        .path = step->state == ELF_ABSENT && step->source != SEARCH_DIRECT ? NULL
                                                                           : text_copy(step->path),
        .state = step->state,
        .effect = step->effect,
        .no_folder = step->state == ELF_ABSENT && step->folder && !disk_has_folder(step->folder),
        .lost = visit->ended,
    };
    if (!visit->ended && step->effect == SEARCH_TAKES) {
        lookup->found = text_copy(step->path);
        lookup->exec_stack = step->file->exec_stack;
        lookup->static_tls = step->file->static_tls;
    }
    visit->ended |= step->effect != SEARCH_GOES_ON;
    return true;
}

struct walk {
    struct scene *scene;
    struct retrace *retrace;
};

/* Only a search that failed, or that is about a GPU library, is worth its misses. */
static void misses_drop(struct lookup *lookup)
{
    size_t kept = 0;
    EACH (place, lookup->places)
        if (place->state != ELF_ABSENT)
            lookup->places.items[kept++] = *place;
    lookup->places.count = kept;
}

static const char *name_resolve(const struct search_object *requester, const char *name, void *data)
{
    const struct walk *walk = data;
    struct lookup *lookup = LIST_ADD(walk->retrace->lookups);
    *lookup = (struct lookup){
        .name = text_copy(name),
        .requester = text_copy(requester->path),
        .found = map_get(&walk->scene->by_name, name),
    };
    lookup->reused = lookup->found != NULL;
    search_library(&walk->scene->context, requester, name, step_record,
                   &(struct visit){lookup, lookup->reused});
    if (lookup->found && !catalog_find(name))
        misses_drop(lookup);
    return lookup->reused ? NULL : lookup->found;
}

void retrace_search(struct scene *scene, struct retrace *retrace, bool with_dependencies)
{
    struct walk walk = {scene, retrace};
    const struct search_object *requester = object_of(scene, retrace->requester, NULL);
    scene->context.cwd = retrace->cwd;
    if (with_dependencies)
        walk_dependencies(requester, retrace->requested,
                          &(struct walk_visitor){name_resolve, &walk});
    else
        name_resolve(requester, retrace->requested, &walk);
}
