#include "tracer/loader/search.h"

#include "tracer/base/file_status.h"
#include "tracer/gpu/catalog.h"
#include "tracer/loader/ld_cache.h"
#include "tracer/loader/platform.h"
#include "tracer/loader/search_path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char *const search_source_names[] = {
    "direct", "RPATH", "LD_LIBRARY_PATH", "RUNPATH", "ld.so.cache", "default", NULL,
};

struct search {
    const struct search_context *context;
    const struct platform *platform;
    const char *name;
    bool (*visit)(const struct search_step *step, void *data);
    void *data;
    bool stopped;
};

static bool admitted(const struct search *search, const char *path)
{
    return !search->context->admit || search->context->admit(path);
}

static enum search_effect file_effect(const struct elf_file *file, enum search_source source)
{
    switch (file->state) {
    case ELF_OK:
        return file->program ? SEARCH_FAILS : SEARCH_TAKES;
    case ELF_NOT_A_FILE:
    case ELF_EMPTY:
    case ELF_NOT_ELF:
    case ELF_CUT:
        return SEARCH_FAILS;
    case ELF_ABSENT:
    case ELF_UNKNOWN:
        return SEARCH_GOES_ON;
    default:
        return source == SEARCH_DIRECT ? SEARCH_FAILS : SEARCH_GOES_ON;
    }
}

/* Returns the errno with which the file would not open, or 0. */
static int visit_file(struct search *search, struct search_step step)
{
    struct search_memory *memory = search->context->memory;
    struct elf_file own = {.state = step.path ? ELF_UNKNOWN : ELF_ABSENT};
    step.file = &own;
    if (step.path && admitted(search, step.path)) {
        if (memory)
            step.file = memory->file(memory, step.path);
        else
            elf_file_open(&own, step.path);
    }
    step.state = step.file->state;
    step.effect = file_effect(step.file, step.source);
    search->stopped = search->stopped || !search->visit(&step, search->data);
    int error = step.file->error;
    elf_file_close(&own);
    return error;
}

static void visit_path(struct search *search, enum search_source source, const char *path)
{
    char *folder = path ? strndup(path, (size_t)(library_base_name(path) - path)) : NULL;
    if (folder && strlen(folder) > 1)
        folder[strlen(folder) - 1] = '\0';
    visit_file(search, (struct search_step){.source = source, .folder = folder, .path = path});
    free(folder);
}

static void visit_subfolder(struct search *search, struct search_step step, const char *subfolder)
{
    struct stat status;
    char *folder = search_path_join(step.folder, subfolder);
    char *path = folder ? search_path_join(folder, search->name) : NULL;
    step.folder = folder;
    step.path = path;
    if (path && admitted(search, path) && file_status(path, AT_SYMLINK_NOFOLLOW, &status))
        visit_file(search, step);
    free(path);
    free(folder);
}

static enum search_folder folder_look(const struct search *search, const char *path)
{
    struct search_memory *memory = search->context->memory;
    struct stat status;
    if (memory)
        return memory->folder(memory, path);
    return file_status(path, 0, &status) && S_ISDIR(status.st_mode) ? SEARCH_FOLDER_DEEP
                                                                    : SEARCH_FOLDER_ABSENT;
}

/* False where the loader drops the rest of the list: at any error but a plain miss, such as a loop
 * of links, in a folder that it believes to exist. It believes that of every relative one. */
static bool visit_folder(struct search *search, struct search_step step, bool relative)
{
    char *path = search_path_join(step.folder, search->name);
    if (!path)
        return true;
    enum search_folder folder =
        admitted(search, path) ? folder_look(search, step.folder) : SEARCH_FOLDER_ABSENT;
    bool exists = folder != SEARCH_FOLDER_ABSENT, deeper = folder == SEARCH_FOLDER_DEEP;
    for (size_t i = 0; deeper && !search->stopped && i < search->platform->subfolder_count; i++)
        visit_subfolder(search, step, search->platform->subfolders[i]);

    step.path = path;
    int error = search->stopped ? 0 : visit_file(search, step);
    free(path);
    return !(exists || relative) || !error || error == ENOENT || error == EACCES;
}

static bool is_among(char *const *entries, size_t count, const char *entry)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(entries[i], entry) == 0)
            return true;
    return false;
}

static void visit_list(struct search *search, enum search_source source,
                       const struct search_object *owner, const char *list)
{
    const char *cwd = search->context->cwd;
    const char *separators = source == SEARCH_LIBRARY_PATH ? ":;" : ":";
    const struct search_object *origin = owner ? owner : search->context->program;
    char **entries = list && *list ? calloc(strlen(list) + 1, sizeof *entries) : NULL;
    size_t count = 0;
    for (bool more = entries; more && !search->stopped;) {
        size_t length = strcspn(list, separators);
        char *entry = search_path_expand(list, length, cwd, origin ? origin->path : NULL);
        more = list[length];
        list += length + 1;
        if (!entry || is_among(entries, count, entry)) {
            free(entry);
            continue;
        }
        entries[count++] = entry;
        char *folder = search_path_absolute(cwd, entry);
        struct search_step step = {.source = source, .owner = owner, .folder = folder};
        if (folder && !visit_folder(search, step, *entry != '/'))
            more = false;
        free(folder);
    }
    while (count)
        free(entries[--count]);
    free(entries);
}

/* A RUNPATH switches off the same file's RPATH, and the whole chain for what that file asks for. */
static void visit_rpaths(struct search *search, const struct search_object *requester)
{
    const struct search_object *program = search->context->program;
    if (requester && requester->runpath)
        return;
    for (const struct search_object *object = requester; object; object = object->loader) {
        if (!object->runpath)
            visit_list(search, SEARCH_RPATH, object, object->rpath);
        if (program && (object == program || strcmp(object->path, program->path) == 0))
            return;
    }
    if (program && !program->runpath)
        visit_list(search, SEARCH_RPATH, program, program->rpath);
}

static bool is_under_default_folder(const struct platform *platform, const char *path)
{
    for (const char *folder = platform->default_folders; *folder;) {
        size_t length = strcspn(folder, ":");
        if (strncmp(path, folder, length) == 0)
            return true;
        folder += length + (folder[length] != '\0');
    }
    return false;
}

static void visit_cache(struct search *search, bool no_default_folders)
{
    struct search_memory *memory = search->context->memory;
    struct ld_cache cache = {0};
    if (search->stopped)
        return;
    if (!memory)
        ld_cache_open(&cache, LD_CACHE_PATH);
    const char *path =
        memory ? memory->cached_path(memory, search->name) : ld_cache_find(&cache, search->name);
    if (path && no_default_folders && is_under_default_folder(search->platform, path))
        path = NULL;
    visit_path(search, SEARCH_CACHE, path);
    ld_cache_close(&cache);
}

static void visit_direct(struct search *search, const struct search_object *requester)
{
    const char *cwd = search->context->cwd;
    char *expanded = search_path_expand(search->name, strlen(search->name), cwd,
                                        requester ? requester->path : NULL);
    char *path = expanded ? search_path_absolute(cwd, expanded) : NULL;
    if (path)
        visit_path(search, SEARCH_DIRECT, path);
    free(path);
    free(expanded);
}

void search_library(const struct search_context *context, const struct search_object *requester,
                    const char *name, bool (*visit)(const struct search_step *step, void *data),
                    void *data)
{
    struct search search = {context, platform_get(), name, visit, data, false};
    if (!search.platform || !*name)
        return;
    if (!requester)
        requester = context->program;
    if (strchr(name, '/')) {
        visit_direct(&search, requester);
        return;
    }

    bool no_default_folders = requester && requester->no_default_folders;
    visit_rpaths(&search, requester);
    visit_list(&search, SEARCH_LIBRARY_PATH, NULL, context->library_path);
    visit_list(&search, SEARCH_RUNPATH, requester, requester ? requester->runpath : NULL);
    visit_cache(&search, no_default_folders);
    if (!no_default_folders)
        visit_list(&search, SEARCH_DEFAULT, NULL, search.platform->default_folders);
}

struct winner {
    char *path;
    enum search_effect effect;
};

static bool keep_winner(const struct search_step *step, void *data)
{
    if (step->path && step->effect != SEARCH_GOES_ON)
        *(struct winner *)data = (struct winner){strdup(step->path), step->effect};
    return step->effect == SEARCH_GOES_ON;
}

char *search_winner(const struct search_context *context, const struct search_object *requester,
                    const char *name, enum search_effect *effect)
{
    struct winner winner = {NULL, SEARCH_GOES_ON};
    search_library(context, requester, name, keep_winner, &winner);
    *effect = winner.effect;
    return winner.path;
}
