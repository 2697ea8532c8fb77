#include "report/packages/python.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/builds.h"
#include "report/knowledge/compilers.h"
#include "report/knowledge/wheels.h"
#include "report/packages/frameworks.h"
#include "report/packages/manager.h"
#include "report/packages/site_files.h"

enum { MOST_SITES = 200 };

static const char *const site_patterns[] = {
    "lib/python3*/site-packages",
    "lib64/python3*/site-packages",
    "lib/python3*/dist-packages",
    "local/lib/python3*/*-packages",
};

bool python_package_matters(const char *name)
{
    for (size_t i = 0; i < compiler_count; i++)
        if (text_equal(compilers[i].cache.prebuilt.of, name) ||
            text_equal(compilers[i].cache.prebuilt.wheel, name))
            return true;
    return wheel_holds_gpu_tools(name) || framework_of_package(name) || builds_name_package(name);
}

struct finder {
    python_list *pythons;
    struct package_index *index;
    const struct job *job;
};

static void site_read(const struct finder *finder, struct python *python, const char *site)
{
    index_add_site(finder->index, site);
    EACH (each, finder->index->packages) {
        const struct installed *installed = *each;
        if (!installed->metadata || installed->stale ||
            !text_equal(installed->package.site, site) ||
            !python_package_matters(installed->package.name))
            continue;
        struct package package = installed_package(installed);
        if (framework_of_package(package.name)) {
            package.requirements = installed->gpu_requirements;
            framework_read_build(&package);
        }
        *LIST_ADD(python->packages) = package;
    }
}

static void sites_add(const struct finder *finder, struct python *python, const text_list *sites)
{
    EACH (site, *sites) {
        bool known = false;
        EACH (each, *finder->pythons)
            known |= texts_have(&each->sites, *site);
        if (!known && texts_add_once(&python->sites, *site))
            site_read(finder, python, *site);
    }
}

/* `release` is "python3.11", or NULL for any. */
static text_list sites_below(const char *prefix, const char *release)
{
    text_list found = {0};
    for (size_t i = 0; i < COUNT(site_patterns); i++) {
        text_list sites = disk_glob(prefix, site_patterns[i]);
        EACH (site, sites) {
            const char *own = path_base(path_folder(*site));
            if (!release || text_equal(own, release) || text_equal(own, "python3"))
                texts_add_once(&found, disk_real_path(*site));
        }
    }
    return found;
}

static text_list user_sites(const struct job *job, const char *release)
{
    const char *home = settings_get(&job->variables, "HOME");
    const char *base = text_or(settings_get(&job->variables, "PYTHONUSERBASE"),
                               home ? path_join(home, ".local") : NULL);
    return sites_below(settings_get(&job->variables, "PYTHONNOUSERSITE") ? NULL : base, release);
}

/* An editable install's source tree may hold its metadata a second time. */
static bool holds_other_packages(const struct package_index *index, const char *folder)
{
    return !index_is_project(index, folder) &&
           (disk_glob(folder, "*.dist-info").count || disk_glob(folder, "*.egg-info").count);
}

/* Adds the site to the order of imports, and with it the folders of packages that its .pth files
 * name. */
static void site_follow(const struct finder *finder, text_list *order, const char *site)
{
    if (order->count >= MOST_SITES || !texts_add_once(order, site))
        return;
    index_add_site(finder->index, site);
    text_list files = disk_glob(site, "*.pth");
    EACH (file, files) {
        path_entry_list entries = pth_entries(disk_read(*file), site);
        EACH (entry, entries) {
            const char *folder = disk_real_path(entry->folder);
            if (!folder || order->count >= MOST_SITES || texts_have(order, folder))
                continue;
            if (entry->is_site)
                site_follow(finder, order, folder);
            else if (holds_other_packages(finder->index, folder))
                *order = entry->first ? texts_joined((text_list){&folder, 1, 1}, *order)
                                      : texts_joined(*order, (text_list){&folder, 1, 1});
        }
    }
}

/* A virtual environment hides the user's and the system's packages unless it was made not to. */
static void sites_find(const struct finder *finder, struct python *python,
                       const char *configuration)
{
    const struct job *job = finder->job;
    const char *interpreter = path_base(disk_real_path(python->executable));
    const char *release =
        text_starts(interpreter, "python3.") && !text_ends(interpreter, "m") ? interpreter : NULL;
    text_list own = sites_below(python->prefix, NULL), given = {0}, user = {0}, base = {0};
    text_list entries = texts_split(settings_get(&job->variables, "PYTHONPATH"), ":");
    EACH (entry, entries)
        texts_add_once(&given, disk_real_path(path_join(job->cwd, *entry)));
    if (!configuration || pyvenv_sees_system(configuration)) {
        const char *programs = pyvenv_value(configuration, "home");
        user = user_sites(job, release);
        base = sites_below(programs ? path_folder(programs) : NULL, release);
    }

    text_list serving = sites_below(python->prefix, release);
    text_list sites = texts_joined(
        configuration ? texts_joined(serving, user) : texts_joined(user, serving), base);
    text_list order = texts_joined(given, (text_list){0});
    sites_add(finder, python, &own);
    EACH (site, sites)
        site_follow(finder, &order, *site);
    sites_add(finder, python, &order);
    index_add_search_order(finder->index, &order);
}

static struct python *python_add(const struct finder *finder, const char *folder)
{
    const char *prefix = disk_real_path(folder);
    if (!prefix)
        return NULL;
    EACH (known, *finder->pythons)
        if (text_equal(known->prefix, prefix))
            return known;

    const char *configuration = text_or(disk_read(path_join(prefix, "bin/pyvenv.cfg")),
                                        disk_read(path_join(prefix, "pyvenv.cfg")));
    const char *plain = path_join(prefix, "bin/python"), *numbered = text_format("%s3", plain);
    struct python *python = LIST_ADD(*finder->pythons);
    *python = (struct python){
        .prefix = prefix,
        .executable = disk_has(plain)      ? plain
                      : disk_has(numbered) ? numbered
                                           : NULL,
    };
    sites_find(finder, python, configuration);
    manager_find(python, finder->index, finder->job);
    return python;
}

/* `uv run --with` starts the job in an environment that it then deletes. On the job's PATH that
 * is followed by one in uv's cache, which holds the added packages, and then by the project's. */
static const char *program_of(const struct job *job)
{
    const char *program = job_find_program(job, job->argv0);
    bool gone = !program && text_starts(job->argv0, "/");
    text_list folders = texts_split(gone ? settings_get(&job->variables, "PATH") : NULL, ":");
    EACH (folder, folders)
        if (!program && !text_has(*folder, "/archive-v") && !text_has(*folder, "/environments-v") &&
            text_equal(disk_real_path(path_join(*folder, path_base(job->argv0))), job->exe))
            program = path_join(*folder, path_base(job->argv0));
    return text_or(program, job->exe);
}

void python_survey(python_list *pythons, struct package_index *index, const struct job *job)
{
    const struct finder finder = {pythons, index, job};
    struct python *own = NULL;
    const char *program = program_of(job);
    if (text_starts(path_base(program), "python"))
        own = python_add(&finder, path_folder(path_folder(program)));
    else if (text_starts(path_base(job->exe), "python"))
        own = python_add(&finder, path_folder(path_folder(job->exe)));

    /* What the job really loaded outranks what its variables suggest. */
    text_list named = {0}, sites = {0};
    EACH (file, job->files)
        if (texts_add_once(&named, python_site_of(*file)))
            texts_add_once(&sites, disk_real_path(python_site_of(*file)));
    EACH (site, named)
        own = own ? own : python_add(&finder, path_tidy(path_join(*site, "../../..")));
    if (own)
        sites_add(&finder, own, &sites);
    else
        python_add(&finder, text_or(settings_get(&job->variables, "VIRTUAL_ENV"),
                                    settings_get(&job->variables, "CONDA_PREFIX")));
}
