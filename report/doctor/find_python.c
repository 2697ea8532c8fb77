#include "report/doctor/find_python.h"

#include <stdlib.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/installers.h"
#include "report/machine/loads/program.h"
#include "report/machine/survey.h"

enum { MOST_LINKS = 40 };

static bool job_take(struct job *job, const char *program)
{
    /* A folder goes before a program of its name: "env" is both. */
    const char *within = path_join(program, "bin/python");
    *job = survey_own_job(disk_has(within) ? within : program);
    if (job->exe)
        job->argv0 = job_find_program(job, job->argv0);
    return job->exe;
}

/* pyenv's shims are scripts. It says which Python is behind them in a variable or a file. */
static void shim_resolve(struct job *job)
{
    const char *root = path_folder(path_folder(job->argv0)), *version = getenv("PYENV_VERSION");
    if (!text_ends(path_folder(job->argv0), "/shims"))
        return;
    for (const char *at = job->cwd; at && !version && !text_equal(at, "/"); at = path_folder(at))
        version = disk_read(path_join(at, ".python-version"));
    text_list names = texts_split(text_or(version, disk_read(path_join(root, "version"))), ":\r\n");
    struct job behind;
    if (names.count && job_take(&behind, text_format("%s/versions/%s", root, names.items[0])))
        *job = behind;
}

static bool is_python(const struct job *job)
{
    return text_equal(program_examine(job).path, job->exe) &&
           (text_starts(path_base(job->argv0), "python") ||
            text_starts(path_base(job->exe), "python"));
}

/* An environment outlives the Python that it was made from, as after an upgrade of the system.
 * `place` is its folder or its interpreter. To pass it over would be to judge another Python. */
static bool is_whole(const char *place, struct failure *failure)
{
    const char *link = disk_has_folder(place) ? path_join(place, "bin/python") : place;
    if (disk_has(link) || !disk_link_target(link))
        return true;
    const char *target = link;
    for (int hops = 0; hops < MOST_LINKS && disk_link_target(target); hops++)
        target = path_join(path_folder(target), disk_link_target(target));
    return fail(failure,
                "%s is a link to %s, which is gone. Install that Python again, or make the "
                "environment anew.",
                link, target);
}

/* Where a project has several environments, its tool runs the one called default. */
static const char *environment_in(const char *folder)
{
    for (size_t i = 0; installer_at(i); i++) {
        const char *home = installer_at(i)->home;
        text_list programs = home ? disk_glob(folder, path_join(home, "bin")) : (text_list){0};
        text_list found = {0};
        EACH (each, programs) {
            const char *python = path_join(*each, "python");
            if (disk_has(python) || disk_link_target(python))
                texts_add(&found, python);
        }
        EACH (python, found)
            if (found.count == 1 || text_ends(*python, "/default/bin/python"))
                return *python;
    }
    return NULL;
}

/* Its tools run a project from any folder within it, and never activate its environment. */
static const char *project_python(const char *cwd)
{
    for (const char *folder = cwd; folder && !text_equal(folder, "/"); folder = path_folder(folder))
        if (folder == cwd || disk_has(path_join(folder, "pyproject.toml")) ||
            disk_has(path_join(folder, "pixi.toml"))) {
            const char *python = environment_in(folder);
            if (python)
                return python;
        }
    return NULL;
}

bool python_find(struct job *job, const char *wish, struct failure *failure)
{
    *job = survey_own_job(NULL);
    /* conda's base is active in every shell, and says nothing of what the user works with. */
    bool in_base = text_equal(getenv("CONDA_DEFAULT_ENV"), "base");
    const char *active[] = {getenv("VIRTUAL_ENV"),
                            in_base ? NULL : getenv("CONDA_PREFIX"),
                            project_python(job->cwd),
                            getenv("CONDA_PREFIX"),
                            "python",
                            "python3"};
    if (wish && !is_whole(wish, failure))
        return false;
    if (wish && !job_take(job, wish))
        return fail(failure, "--python %s: there is no such program", wish);
    for (size_t i = 0; i < COUNT(active) && !job->exe; i++) {
        if (text_has(active[i], "/") && !is_whole(active[i], failure))
            return false;
        if (!active[i] || !*active[i] || !job_take(job, active[i]))
            *job = survey_own_job(NULL);
    }
    if (!job->exe)
        return true;
    shim_resolve(job);
    return is_python(job) ||
           fail(failure,
                "%s is not a Python interpreter. If it starts one, give --python what this prints: "
                "python -c 'import sys; print(sys.executable)'",
                job->argv0);
}
