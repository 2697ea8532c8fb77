/* Prints what the search model expects of a program, for diff with the real loader.
 * Usage: model PROGRAM [NAME]    one line for each place: name, source, state, effect, path
 *        model --stub FILE       "stub" or "real"
 *        model --cache FILE      one line for each entry: name, path */
#include "tracer/loader/ld_cache.h"
#include "tracer/loader/walk.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct model {
    struct search_context context;
    const char *name;
    char *winner;
};

static bool print_step(const struct search_step *step, void *data)
{
    static const char *const effects[] = {"goes-on", "takes", "fails"};
    struct model *model = data;
    printf("%s\t%s\t%s\t%s\t%s\n", model->name, search_source_names[step->source],
           elf_state_names[step->state], effects[step->effect], step->path ? step->path : "");
    if (step->path && step->effect == SEARCH_TAKES)
        model->winner = strdup(step->path);
    return step->effect == SEARCH_GOES_ON;
}

static const char *resolve(const struct search_object *requester, const char *name, void *data)
{
    struct model *model = data;
    free(model->winner);
    model->winner = NULL;
    model->name = name;
    search_library(&model->context, requester, name, print_step, model);
    return model->winner;
}

static void print_cache(const char *path)
{
    struct ld_cache cache;
    struct ld_cache_entry entry;
    ld_cache_open(&cache, path);
    for (size_t i = 0; i < cache.count; i++)
        if (ld_cache_entry(&cache, i, &entry))
            printf("%s\t%s\n", entry.name, entry.path);
    ld_cache_close(&cache);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    struct elf_file file;
    elf_file_open(&file, argv[argv[1][0] == '-' ? 2 : 1]);
    if (strcmp(argv[1], "--cache") == 0) {
        print_cache(argv[2]);
    } else if (strcmp(argv[1], "--stub") == 0) {
        puts(elf_file_is_stub(&file, argv[2]) ? "stub" : "real");
    } else {
        struct search_object program = {argv[1], file.rpath, file.runpath, file.no_default_folders,
                                        NULL};
        /* The real variable would act on this program too. */
        struct model model = {.context = {&program, .library_path = getenv("MODEL_LIBRARY_PATH")}};
        walk_dependencies(&program, argv[2], &(struct walk_visitor){resolve, &model});
        free(model.winner);
    }
    elf_file_close(&file);
    return 0;
}
