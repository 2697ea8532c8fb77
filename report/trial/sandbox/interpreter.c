#include "report/trial/sandbox/interpreter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/machine/survey.h"

enum { SCRIPT_HEAD = 1024 };

/* Where a launcher keeps the environment of the project in which it is started. */
static const struct {
    const char *launcher, *variable, *home;
} homes[] = {
    {"uv", "UV_PROJECT_ENVIRONMENT", ".venv"},
    {"poetry", "VIRTUAL_ENV", ".venv"},
    {"pixi", NULL, ".pixi/envs/default"},
};

bool interpreter_is_named(const char *path)
{
    const char *name = path_base(path);
    return text_starts(name, "python") && !name[strspn(name, "python0123456789.")];
}

const char *interpreter_tidy(const char *path)
{
    const char *folder = disk_has(path) ? disk_real_path(path_folder(path)) : NULL;
    return folder ? path_join(folder, path_base(path)) : NULL;
}

const char *interpreter_prefix(const char *path)
{
    return path ? path_folder(path_folder(path)) : NULL;
}

static const char *python_in(const char *prefix)
{
    return prefix && *prefix ? interpreter_tidy(path_join(prefix, "bin/python")) : NULL;
}

/* An installer writes a path that is too long for the first line on the second. */
static const char *python_of_script(const struct job *job, const char *path)
{
    char head[SCRIPT_HEAD] = "";
    FILE *stream = path ? fopen(path, "re") : NULL;
    bool is_script = stream && fread(head, 1, sizeof head - 1, stream) && text_starts(head, "#!");
    if (stream)
        fclose(stream);
    if (is_script && text_has(head, "\n'''exec' "))
        return python_in(interpreter_prefix(disk_real_path(path)));
    text_list words = texts_split(is_script ? text_between(head, "#!", "\n") : NULL, " \t");
    EACH (word, words)
        if (interpreter_is_named(*word))
            return interpreter_tidy(job_find_program(job, *word));
    return NULL;
}

static const char *python_of_project(const char *folder, const char *launcher)
{
    for (size_t i = 0; i < COUNT(homes); i++) {
        if (launcher && !text_equal(launcher, homes[i].launcher))
            continue;
        const char *found = homes[i].variable ? python_in(getenv(homes[i].variable)) : NULL;
        for (const char *at = folder; !found && at && at[1]; at = launcher ? path_folder(at) : NULL)
            found = python_in(path_join(at, homes[i].home));
        if (found)
            return found;
    }
    return NULL;
}

const char *interpreter_guess(const text_list *command)
{
    const char *name = command->count ? command->items[0] : NULL;
    struct job job = survey_own_job(name);
    const char *program = job_find_program(&job, name);
    if (program && interpreter_is_named(program))
        return interpreter_tidy(program);
    /* A compiled program that turns out to start Python is simply run once more. */
    bool may_use_any = !name || text_ends(name, "sh");
    const char *guesses[] = {
        name ? python_of_project(job.cwd, path_base(name)) : NULL,
        python_of_script(&job, program),
        python_in(getenv("VIRTUAL_ENV")),
        python_in(getenv("CONDA_PREFIX")),
        python_of_project(job.cwd, NULL),
        may_use_any ? interpreter_tidy(job_find_program(&job, "python")) : NULL,
        may_use_any ? interpreter_tidy(job_find_program(&job, "python3")) : NULL,
    };
    const char *found = NULL;
    for (size_t i = 0; !found && i < COUNT(guesses); i++)
        found = guesses[i];
    return found;
}
