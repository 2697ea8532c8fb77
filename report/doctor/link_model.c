#include "report/doctor/link_model.h"

#include <gnu/libc-version.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/base/parallel.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/base/watchdog.h"
#include "report/knowledge/package_files.h"
#include "report/machine/loads/search_context.h"

static const char first_glibc_to_refuse_exec_stack[] = "2.41";

/* Reading. */

static const char *identity_of(const struct elf_file *elf)
{
    return text_format("%llx:%llx", (unsigned long long)elf->device,
                       (unsigned long long)elf->inode);
}

static struct shared_file *file_read(const struct map *known, const struct elf_file *elf,
                                     const char *path)
{
    struct shared_file *file = map_get(known, identity_of(elf));
    if (file)
        return file;
    file = NEW(struct shared_file);
    *file = (struct shared_file){identity_of(elf),
                                 text_copy(elf->soname),
                                 text_copy(elf->rpath),
                                 text_copy(elf->runpath),
                                 .no_default_folders = elf->no_default_folders,
                                 .exec_stack = elf->exec_stack,
                                 .symbols = symbols_read(path)};
    for (size_t i = 0; elf_file_needed(elf, i); i++)
        texts_add(&file->needed, text_copy(elf_file_needed(elf, i)));
    if (file->symbols)
        file->needs = symbols_needs(file->symbols);
    return file;
}

/* A file that has several names is kept once. */
static const struct shared_file *file_keep(struct map *files, struct shared_file *file,
                                           const char *path)
{
    struct map_entry *entry = map_put(files, file->identity);
    file = entry->value = entry->value ? entry->value : file;
    map_put(files, path)->value = file;
    return file;
}

/* It changes nothing, so several threads may call it at once. NULL if the file is no library. */
static struct shared_file *file_open(const struct map *known, const char *path)
{
    if (!watchdog_admit(path))
        return NULL;
    struct elf_file elf;
    elf_file_open(&elf, path);
    struct shared_file *file = elf.state == ELF_OK ? file_read(known, &elf, path) : NULL;
    elf_file_close(&elf);
    return file;
}

struct reading {
    const struct map *known;
    const text_list *paths;
    struct shared_file **files;
};

static void one_read(size_t index, void *data)
{
    const struct reading *reading = data;
    reading->files[index] = file_open(reading->known, reading->paths->items[index]);
}

void link_model_read_ahead(struct map *files, const text_list *paths)
{
    struct reading reading = {files, paths,
                              memory_alloc(paths->count * sizeof(struct shared_file *))};
    parallel_run(paths->count, one_read, &reading);
    for (size_t i = 0; i < paths->count; i++)
        if (reading.files[i])
            file_keep(files, reading.files[i], paths->items[i]);
}

const struct shared_file *link_model_read(const struct link_model *map, const char *path)
{
    const struct shared_file *file = map_get(map->files, path);
    struct shared_file *opened = file ? NULL : file_open(map->files, path);
    return opened ? file_keep(map->files, opened, path) : file;
}

/* The map. */

struct link_model *link_model_branch(const struct link_model *base)
{
    struct link_model *map = NEW(struct link_model);
    *map = (struct link_model){base, base->context, .files = base->files};
    return map;
}

struct object *link_model_find(const struct link_model *map, const char *name)
{
    struct object *object = map_get(&map->by_name, name);
    return object || !map->base ? object : link_model_find(map->base, name);
}

static struct object *object_of_file(const struct link_model *map, const struct shared_file *file)
{
    struct object *object = map_get(&map->by_identity, file->identity);
    return object || !map->base ? object : object_of_file(map->base, file);
}

static void object_add(struct link_model *map, struct object *object)
{
    const char *names[] = {object->name, object->place.path, object->file->soname};
    for (size_t i = 0; i < COUNT(names); i++)
        if (names[i] && !link_model_find(map, names[i]))
            map_put(&map->by_name, names[i])->value = object;
    map_put(&map->by_identity, object->file->identity)->value = object;
}

static struct search_object place_of(const char *path, const struct shared_file *file)
{
    return file ? (struct search_object){path, file->rpath, file->runpath, file->no_default_folders,
                                         NULL}
                : (struct search_object){.path = path};
}

/* Searching. */

struct attempt {
    struct link_model *map; /* a branch, so that a failure leaves nothing behind */
    struct link_result result;
    bool has_driver; /* some file links one of the driver's */
};

struct search {
    struct map *files;
    const char *path;
    const struct shared_file *file;
    enum elf_state state;
};

static bool step_take(const struct search_step *step, void *data)
{
    struct search *search = data;
    if (step->effect == SEARCH_GOES_ON)
        return true;
    search->path = text_copy(step->path);
    search->state = step->state;
    if (step->effect == SEARCH_TAKES)
        search->file = file_keep(search->files, file_read(search->files, step->file, search->path),
                                 search->path);
    return false;
}

static const char *refusal_of(const char *path, enum elf_state state)
{
    return text_format("%s: %s", path,
                       state == ELF_EMPTY || state == ELF_CUT ? "file too short"
                       : state == ELF_NOT_ELF                 ? "invalid ELF header"
                                                              : "cannot open shared object file");
}

static void lack_note(struct link_failure *failure, const char *name, const char *needer,
                      const struct search *search)
{
    if (!failure->error) {
        failure->needer = needer;
        failure->unusable = search->path;
        failure->state = search->state;
        failure->error =
            search->path
                ? refusal_of(search->path, search->state)
                : text_format("%s: cannot open shared object file: No such file or directory",
                              name);
    }
    texts_add_once(&failure->lacks, name);
}

static struct object *name_resolve(struct attempt *attempt, const char *name,
                                   const struct search_object *requester, bool needed)
{
    struct link_model *map = attempt->map;
    bool of_driver = needed && file_comes_with_driver(name);
    attempt->has_driver |= of_driver;
    struct object *object = link_model_find(map, name);
    if (object)
        return object;

    struct search search = {.files = map->files};
    const struct shared_file *known = *name == '/' ? map_get(map->files, name) : NULL;
    if (known)
        search = (struct search){.path = name, .file = known};
    else
        search_library(&map->context, requester, name, step_take, &search);
    if (!search.file) {
        if (!of_driver)
            lack_note(&attempt->result.failure, name, needed ? requester->path : name, &search);
        return NULL;
    }
    if ((object = object_of_file(map, search.file)))
        return object;

    object = *LIST_ADD(attempt->result.added) = NEW(struct object);
    *object = (struct object){place_of(search.path, search.file), search.file, name,
                              .requester = requester->path};
    object->place.loader = needed ? requester : NULL;
    object_add(map, object);
    return object;
}

static void dependencies_resolve(struct attempt *attempt)
{
    for (size_t i = 0; i < attempt->result.added.count; i++) {
        struct object *object = attempt->result.added.items[i];
        EACH (name, object->file->needed) {
            struct object *found = name_resolve(attempt, *name, &object->place, true);
            *LIST_ADD(object->needed) = found;
        }
    }
}

/* Binding. */

static void scope_add(object_list *scope, struct object *object, const void *mark)
{
    if (object && object->scope != mark) {
        object->scope = mark;
        *LIST_ADD(*scope) = object;
    }
}

/* The object and all that it links, breadth first. Marks them with the list's own new mark. */
static object_list closure_of(struct object *root)
{
    object_list closure = {0};
    const void *mark = NEW(char);
    scope_add(&closure, root, mark);
    for (size_t i = 0; i < closure.count; i++)
        EACH (needed, closure.items[i]->needed)
            scope_add(&closure, *needed, mark);
    return closure;
}

void link_model_share(struct link_model *map, struct object *object)
{
    object_list closure = closure_of(object);
    EACH (member, closure)
        *LIST_ADD(map->global) = *member;
}

static object_list scope_of(const struct link_model *map, struct object *root)
{
    object_list scope = closure_of(root);
    for (; map; map = map->base)
        EACH (object, map->global)
            scope_add(&scope, *object, root->scope);
    return scope;
}

/* Only whether some file has it matters, so the one that served last is asked first. A file whose
 * symbols cannot be read may have any. */
static bool scope_meets(object_list *scope, const struct symbol_need *need)
{
    EACH (each, *scope) {
        struct object *object = *each;
        if (object->file->symbols && !symbols_meet(object->file->symbols, need))
            continue;
        memmove(scope->items + 1, scope->items, (size_t)(each - scope->items) * sizeof *each);
        scope->items[0] = object;
        return true;
    }
    return false;
}

static bool version_is_lacking(const struct object *object, struct link_failure *failure)
{
    for (const struct symbol_need *need = object->file->needs.items;
         need < object->file->needs.items + object->file->needs.count && !need->name; need++)
        EACH (name, object->file->needed) {
            const struct object *provider = object->needed.items[name - object->file->needed.items];
            if (!text_equal(*name, need->library) || !provider || !provider->file->symbols ||
                file_comes_with_driver(*name) || symbols_meet(provider->file->symbols, need))
                continue;
            *failure = (struct link_failure){
                text_format("%s: version `%s' not found (required by %s)", provider->place.path,
                            need->version, object->place.path),
                object->place.path, .symbol = *need};
            return true;
        }
    return false;
}

static bool symbol_is_lacking(const struct object *object, object_list *scope, bool has_driver,
                              struct link_failure *failure)
{
    symbol_need_list unmet = {0};
    EACH (need, object->file->needs)
        if (need->name && !scope_meets(scope, need) &&
            !(has_driver && symbol_comes_with_driver(need->name)))
            *LIST_ADD(unmet) = *need;
    const struct symbol_need *first =
        unmet.count ? symbols_first_bound(object->file->symbols, &unmet) : NULL;
    if (first)
        *failure = (struct link_failure){
            text_format("%s: undefined symbol: %s%s%s", object->place.path, first->name,
                        first->version ? ", version " : "", text_or(first->version, "")),
            object->place.path, .symbol = *first};
    return first;
}

/* In the loader's order: the stack, all versions, then symbols from the last dependency back. */
static void attempt_bind(struct attempt *attempt, struct object *root)
{
    const object_list *added = &attempt->result.added;
    struct link_failure *failure = &attempt->result.failure;
    EACH (object, *added)
        if ((*object)->file->exec_stack &&
            version_compare(gnu_get_libc_version(), first_glibc_to_refuse_exec_stack) >= 0) {
            *failure = (struct link_failure){
                text_format("%s: cannot enable executable stack as shared object requires",
                            (*object)->name),
                .needer = (*object)->place.path};
            return;
        }
    EACH (object, *added)
        if (version_is_lacking(*object, failure))
            return;
    object_list scope = scope_of(attempt->map, root);
    for (size_t i = added->count; i-- > 0 && !failure->error;)
        if (!file_comes_with_driver(added->items[i]->name))
            symbol_is_lacking(added->items[i], &scope, attempt->has_driver, failure);
    memory_free(scope.items);
}

struct link_result link_model_open(struct link_model *map, const char *name, const char *requester)
{
    const struct object *asker = link_model_find(map, requester);
    struct search_object stranger =
        place_of(requester, asker ? NULL : link_model_read(map, requester));
    struct attempt attempt = {.map = link_model_branch(map)};
    struct object *root = name_resolve(&attempt, name, asker ? &asker->place : &stranger, false);
    dependencies_resolve(&attempt);
    if (attempt.result.added.count && !attempt.result.failure.error)
        attempt_bind(&attempt, root);
    if (attempt.result.failure.error)
        return (struct link_result){.failure = attempt.result.failure};

    EACH (object, attempt.result.added)
        object_add(map, *object);
    if (!link_model_find(map, name))
        map_put(&map->by_name, name)->value = root;
    attempt.result.object = root;
    return attempt.result;
}

struct link_model *link_model_start(struct map *files, const char *program,
                                    const char *library_path, const char *cwd, object_list *added)
{
    struct link_model *map = NEW(struct link_model);
    *map = (struct link_model){
        .context = search_context_make(search_memory_make(), library_path, cwd), .files = files};
    struct object *object = NEW(struct object);
    object->file = program ? link_model_read(map, program) : NULL;
    object->place = place_of(text_or(program, "/"), object->file);
    map->context.program = &object->place;
    if (!object->file)
        return map;

    struct attempt attempt = {.map = map};
    *LIST_ADD(attempt.result.added) = object;
    object_add(map, object);
    dependencies_resolve(&attempt);
    link_model_share(map, object);
    *added = attempt.result.added;
    return map;
}
