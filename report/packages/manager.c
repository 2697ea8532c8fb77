#include "report/packages/manager.h"

#include <fnmatch.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/sha256.h"
#include "report/base/text.h"
#include "report/knowledge/installers.h"
#include "report/packages/project.h"

struct search {
    const struct installer *installer;
    const struct python *python;
    const struct package_index *index;
    const struct job *job;
};

/* The program by which conda's history says that the tool was started, or NULL. */
static const char *noted_program(const struct installer *installer, const char *prefix)
{
    text_list lines = texts_split(disk_read(path_join(prefix, "conda-meta/history")), "\n");
    EACH (line, lines) {
        const char *program = text_starts(*line, "# cmd: ") ? text_between(*line, ": ", " ") : NULL;
        if (program && text_equal(text_between(path_base(program), "", "."), installer->tool))
            return program;
    }
    return NULL;
}

static bool bears_marks(const struct installer *installer, const struct python *python)
{
    text_list files = disk_glob(installer->mark_file ? python->prefix : NULL, installer->mark_file);
    bool is_signed = !installer->signature || installer->lock_file;
    EACH (package, python->packages)
        is_signed = is_signed || text_starts(package->installer, installer->signature);
    return is_signed && (!installer->mark_file || files.count) &&
           (!installer->mark || text_has(disk_read(files.items[0]), installer->mark)) &&
           (!installer->in_history || noted_program(installer, python->prefix));
}

/* The environment's folder may be a link, as to a scratch disk. */
static bool is_at_home(const struct search *search, const char *project)
{
    const char *variable = search->installer->home_variable;
    const char *chosen = variable ? settings_get(&search->job->variables, variable) : NULL;
    text_list homes = disk_glob(project, search->installer->home);
    if (chosen)
        texts_add(&homes, path_join(project, chosen));
    EACH (home, homes)
        if (text_equal(disk_real_path(*home), search->python->prefix))
            return true;
    return false;
}

/* Poetry calls an environment NAME-HASH-py3.11, after the hash of the project's folder. */
static bool is_named_after(const struct python *python, const char *project)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    uint64_t digest = sha256_start(project);
    char hash[9] = {0};
    for (int i = 0; i < 8; i++)
        hash[i] = digits[digest >> (58 - 6 * i) & 63];
    return fnmatch(text_format("*-%s-py3.*", hash), path_base(python->prefix), 0) == 0;
}

/* Whether the tool installed some package here; with a `project`, that project's own. */
static bool signed_package(const struct search *search, const char *project)
{
    EACH (each, search->index->packages) {
        const struct package *package = &(*each)->package;
        if (path_within(package->site, search->python->prefix) &&
            (!project || (package->route == ROUTE_EDITABLE &&
                          text_equal(disk_real_path(package->source), project))) &&
            text_starts(installed_package(*each).installer, search->installer->signature))
            return true;
    }
    return false;
}

/* Being in a project's folder proves nothing: the environment may be another project's. */
static bool belongs_to(const struct search *search, const char *project)
{
    if (!search->installer->signature)
        return is_at_home(search, project);
    return (is_at_home(search, project) || is_named_after(search->python, project))
               ? signed_package(search, NULL)
               : signed_package(search, project);
}

static const char *project_of(const struct search *search)
{
    const struct job *job = search->job;
    const char *starts[] = {search->python->prefix, job_find_program(job, job->argv0), job->cwd};
    for (size_t i = 0; i < COUNT(starts); i++)
        for (const char *folder = starts[i]; text_starts(folder, "/") && folder[1];
             folder = path_folder(folder))
            if (disk_has(path_join(folder, search->installer->lock_file)) &&
                belongs_to(search, disk_real_path(folder)))
                return disk_real_path(folder);
    return NULL;
}

static const char *manifest_of(const struct search *search)
{
    const char *project = project_of(search);
    text_list names = texts_split(project ? search->installer->manifests : NULL, " ");
    EACH (name, names)
        if (disk_has(path_join(project, *name)))
            return path_join(project, *name);
    return NULL;
}

/* The path by which conda's history names the tool, if the job's PATH does not lead to it. */
static const char *tool_off_path(const struct search *search)
{
    const char *tool = search->installer->tool;
    const char *noted = tool ? noted_program(search->installer, search->python->prefix) : NULL;
    return text_starts(noted, "/") && text_equal(path_base(noted), tool) &&
                   !job_find_program(search->job, tool) && disk_has(noted)
               ? noted
               : NULL;
}

void manager_find(struct python *python, const struct package_index *index, const struct job *job)
{
    for (const struct installer *installer = installer_at(0); !python->manager; installer++) {
        const struct search search = {installer, python, index, job};
        if (!bears_marks(installer, python))
            continue;
        python->manifest = installer->lock_file ? manifest_of(&search) : NULL;
        if (python->manifest)
            project_read(python, index);
        if (python->manifest || !installer->lock_file) {
            python->manager = installer->name;
            python->tool = tool_off_path(&search);
        }
    }
}
