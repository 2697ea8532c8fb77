#include "report/machine/state/weights.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/map.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/machine/state/weights_file.h"

/* A data set among the arguments may hold millions of files. */
enum { DEEPEST = 4, MOST_NAMES = 4000, MOST_FILES = 400, MOST_FLAWED = 16 };

struct search {
    struct host_state *state;
    const char *format; /* of the reader that failed, or NULL for any */
    struct map seen;
    size_t names_left;
    bool guessing;
};

static const char *checkout_of(const char *path)
{
    for (const char *folder = path_folder(path); !text_equal(folder, "/");
         folder = path_folder(folder))
        if (disk_has(path_join(folder, ".git")))
            return folder;
    return NULL;
}

static void file_try(struct search *search, const char *path)
{
    const char *format = weights_format_of_name(path);
    if (!format || (search->format && !text_equal(format, search->format)) ||
        search->state->weights_checked >= MOST_FILES || !map_add_once(&search->seen, path))
        return;
    search->state->weights_checked++;
    struct weights_file file = weights_file_examine(path, format);
    /* Many kinds of file end in .bin, so one that nothing points to is not judged by its format. */
    bool telling = file.flaw && !(search->guessing && text_ends(path, ".bin") &&
                                  file.flaw != WEIGHTS_POINTER && file.flaw != WEIGHTS_CUT);
    if (!telling || search->state->weights.count >= MOST_FLAWED)
        return;
    file.checkout = file.flaw == WEIGHTS_POINTER ? checkout_of(path) : NULL;
    file.guessed = search->guessing;
    *LIST_ADD(search->state->weights) = file;
}

static void place_try(struct search *search, const char *path, int depth)
{
    if (!disk_has_folder(path)) {
        if (disk_has(path))
            file_try(search, path);
        return;
    }
    if (depth == DEEPEST || disk_has(path_join(path, "pyvenv.cfg")))
        return;
    text_list names = disk_list(path);
    EACH (name, names)
        if (weights_format_of_name(*name))
            place_try(search, path_join(path, *name), depth + 1);
    EACH (name, names)
        if (search->names_left && **name != '.' && !weights_format_of_name(*name)) {
            search->names_left--;
            place_try(search, path_join(path, *name), depth + 1);
        }
}

const char *hub_cache_of(const setting_list *variables, const char *cwd)
{
    static const struct {
        const char *variable, *below;
    } places[] = {{"HF_HUB_CACHE", "."},
                  {"HF_HOME", "hub"},
                  {"XDG_CACHE_HOME", "huggingface/hub"},
                  {"HOME", ".cache/huggingface/hub"}};
    for (size_t i = 0; i < COUNT(places); i++) {
        const char *folder = settings_get(variables, places[i].variable);
        if (folder && *folder)
            return path_tidy(path_join(path_join(cwd, folder), places[i].below));
    }
    return NULL;
}

static void hub_try(struct search *search, const char *hub, const char *pattern)
{
    text_list snapshots = hub ? disk_glob(hub, pattern) : (text_list){0};
    EACH (snapshot, snapshots)
        place_try(search, *snapshot, 0);
}

static void clue_try(struct search *search, const struct job *job, const char *clue)
{
    const char *home = settings_get(&job->variables, "HOME");
    const char *path = text_starts(clue, "~/") && home ? path_join(home, clue + strlen("~/"))
                                                       : path_join(job->cwd, clue);
    path = path_tidy(path);
    /* "/" and ".." are common in any source, and name no model. */
    if (!path_within(job->cwd, path))
        place_try(search, path, 0);
    if (*clue != '/' && !strpbrk(clue, "*?[\\ "))
        hub_try(search, hub_cache_of(&job->variables, job->cwd),
                text_format("models--%s/snapshots/*", text_replace(clue, "/", "--")));
}

void state_survey_weights(struct host_state *state, const struct job *job, const char *message,
                          const clue_list *clues)
{
    struct search search = {state, weights_format_of_message(message), .names_left = MOST_NAMES};
    EACH (words, *clues) {
        if (state->weights.count)
            break;
        EACH (word, *words)
            clue_try(&search, job, *word);
    }
    search.guessing = true;
    search.names_left = MOST_NAMES;
    if (!state->weights.count)
        place_try(&search, job->cwd, 0);
    if (!state->weights.count)
        hub_try(&search, hub_cache_of(&job->variables, job->cwd), "models--*/snapshots/*");
    state->git_lfs = job_find_program(job, "git-lfs") != NULL;
}
