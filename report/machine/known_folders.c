#include "report/machine/known_folders.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/map.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/watchdog.h"
#include "report/knowledge/frameworks.h"
#include "report/knowledge/installers.h"
#include "report/knowledge/wheels.h"
#include "report/machine/library_path.h"
#include "tracer/gpu/catalog.h"
#include "tracer/loader/ld_cache.h"
#include "tracer/loader/platform.h"

/* In a toolkit, a conda prefix or an unpacked archive. */
static const char *const prefix_layouts[] = {
    "lib64",      "lib",          "targets/*/lib", "lib/*-linux-gnu", "extras/CUPTI/lib64",
    "nvvm/lib64", COMPAT_FOLDERS, "lib64/stubs",   "lib/stubs",       "cuda/lib64",
    NULL,
};

/* Below the root of the file system. */
static const char *const usual_roots[] = {
    "usr/local/cuda",
    "usr/local/cuda-*",
    "usr/local/cudnn*",
    "usr/local/TensorRT*",
    "usr/lib/cuda",
    "opt/cuda*",
    "opt/cudnn*",
    "opt/TensorRT*",
    "opt/rocm*",
    "opt/conda",
    "opt/conda/envs/*",
    "opt/nvidia/hpc_sdk/*/*/cuda/*",
    "opt/nvidia/hpc_sdk/*/*/math_libs/*",
    "usr/local",
    /* Drivers: Debian, Ubuntu, Jetson, WSL, NixOS, Kubernetes, Apptainer. */
    "usr/lib/*-linux-gnu/nvidia/current",
    "usr/lib/nvidia*",
    "usr/lib64/nvidia*",
    "usr/lib/*-linux-gnu/tegra",
    "usr/lib/*-linux-gnu/nvidia",
    "usr/lib/*-linux-gnu/stubs",
    "usr/lib/wsl",
    "run/opengl-driver",
    "usr/local/nvidia",
    "usr/lib64-nvidia",
    ".singularity.d/libs",
    NULL,
};

/* Below the home folder. */
static const char *const home_roots[] = {
    "cuda*",
    "cudnn*",
    "TensorRT*",
    ".local",
    ".local/cuda*",
    "*conda*",
    "*conda*/envs/*",
    "*forge*",
    "*forge*/envs/*",
    "micromamba/envs/*",
    ".conda/envs/*",
    ".local/share/mamba/envs/*",
    NULL,
};

static const char *const root_variables[] = {"CONDA_PREFIX", "VIRTUAL_ENV", "CUDA_HOME",
                                             "CUDA_PATH",    "CUDA_ROOT",   "CUDNN_PATH",
                                             "ROCM_PATH"};

static void folder_add(text_list *folders, const char *folder)
{
    if (!texts_have(folders, folder) && disk_has_folder(folder))
        texts_add(folders, folder);
}

static void for_matches(void (*add)(text_list *, const char *), text_list *folders,
                        const char *root, const char *const *patterns)
{
    for (; *patterns; patterns++) {
        text_list matches = disk_glob(root, *patterns);
        EACH (match, matches)
            add(folders, text_has(*patterns, "..") ? path_tidy(*match) : *match);
    }
}

static void site_add(text_list *folders, const char *site)
{
    text_list layouts = wheel_library_folders();
    frameworks_add_library_folders(&layouts);
    EACH (layout, layouts)
        for_matches(folder_add, folders, site, (const char *[]){*layout, NULL});
}

void known_folders_below(text_list *folders, const char *root)
{
    if (!disk_has_folder(root))
        return;
    folder_add(folders, root);
    for_matches(folder_add, folders, root, prefix_layouts);
    site_add(folders, root);
    for_matches(site_add, folders, root, (const char *[]){"lib/python3*/site-packages", NULL});
    if (text_equal(path_base(root), "nvidia"))
        site_add(folders, path_folder(root));
}

/* The entry itself, the installation that it is part of, and that one's other releases. */
static void around_entry(text_list *folders, const char *entry)
{
    static const char *const inner[] = {"lib",   "lib64",        "bin", "include",
                                        "stubs", COMPAT_FOLDERS, NULL};
    known_folders_below(folders, entry);
    if (library_name_parse(entry, &(struct library_name){0}))
        folder_add(folders, path_folder(entry));

    if (!disk_has(entry) && !text_equal(path_folder(entry), "/"))
        known_folders_below(folders, path_folder(entry));

    const char *root = entry;
    while (text_index(inner, path_base(root)) >= 0 && !text_equal(path_folder(root), "/"))
        known_folders_below(folders, root = path_folder(root));
    if (strcasestr(path_base(root), "cud"))
        for_matches(known_folders_below, folders, path_folder(root),
                    (const char *[]){"[cC][uU][dD]*", NULL});
    if (text_equal(path_base(path_folder(root)), "nvidia"))
        known_folders_below(folders, path_folder(root));
}

static void around_variable(text_list *folders, const struct job *job, const char *name)
{
    path_entry_list entries =
        library_path_read(settings_get(&job->variables, name), &job->variables, job->cwd);
    EACH (entry, entries)
        around_entry(folders, entry->meant);
}

static void folders_of_files(text_list *folders, const struct job *job)
{
    EACH (file, job->files)
        if (catalog_find(*file) && (*file)[0] == '/')
            folder_add(folders, path_folder(*file));
}

static void folders_of_job(text_list *folders, const struct facts *facts, const struct job *job)
{
    EACH (python, facts->pythons) {
        EACH (site, python->sites) {
            site_add(folders, *site);
            for_matches(folder_add, folders, *site, (const char *[]){"*.libs", NULL});
        }
        for_matches(folder_add, folders, python->prefix, prefix_layouts);
    }
    if (job->exe)
        for_matches(folder_add, folders, path_folder(path_folder(job->exe)), prefix_layouts);
    around_variable(folders, job, "LD_LIBRARY_PATH");
    for (size_t i = 0; i < COUNT(root_variables); i++)
        if (*text_or(settings_get(&job->variables, root_variables[i]), ""))
            known_folders_below(
                folders, path_join(job->cwd, settings_get(&job->variables, root_variables[i])));
    folders_of_files(folders, job);
    for (const char *const *name = library_path_lookalikes; *name; name++)
        around_variable(folders, job, *name);

    EACH (python, facts->pythons)
        if (installer_find(python->manager)->conda.install)
            for_matches(known_folders_below, folders, python->prefix,
                        (const char *[]){"envs/*", "../../envs/*", NULL});

    const char *home = settings_get(&job->variables, "HOME");
    for_matches(known_folders_below, folders, home, home_roots);
    text_list environments =
        texts_split(home ? disk_read(path_join(home, ".conda/environments.txt")) : NULL, "\r\n");
    EACH (environment, environments)
        known_folders_below(folders, *environment);
}

static const char *setting_of(const struct job *job)
{
    struct buffer all = {0};
    buffer_format(&all, "%s\n%s", text_or(job->exe, ""), text_or(job->cwd, ""));
    EACH (setting, job->variables)
        buffer_format(&all, "\n%s=%s", setting->name, text_or(setting->value, ""));
    return buffer_text(&all);
}

/* Most processes of a job differ only in the files that they loaded. */
void known_folders_of_jobs(text_list *folders, const struct facts *facts, const job_list *jobs)
{
    struct map seen = {0};
    EACH (job, *jobs)
        if (map_add_once(&seen, setting_of(job)))
            folders_of_job(folders, facts, job);
        else
            folders_of_files(folders, job);
}

void known_folders_of_machine(text_list *folders, const struct facts *facts)
{
    struct ld_cache cache;
    struct ld_cache_entry entry;
    if (watchdog_admit(LD_CACHE_PATH) && ld_cache_open(&cache, LD_CACHE_PATH)) {
        for (size_t i = 0; i < cache.count; i++)
            if (ld_cache_entry(&cache, i, &entry) && catalog_find(entry.name))
                folder_add(folders, path_folder(entry.path));
        ld_cache_close(&cache);
    }
    EACH (folder, facts->system.cache_folders)
        folder_add(folders, *folder);
    text_list defaults = texts_split(platform_get()->default_folders, ":");
    EACH (folder, defaults)
        folder_add(folders, path_tidy(*folder));
    for_matches(known_folders_below, folders, "/", usual_roots);
}
