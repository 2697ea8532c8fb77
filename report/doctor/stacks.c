#include "report/doctor/stacks.h"

#include <stdlib.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/doctor/framework_loads.h"
#include "report/doctor/package_checks.h"
#include "report/machine/known_folders.h"
#include "report/packages/frameworks.h"
#include "report/packages/python.h"
#include "tracer/gpu/catalog.h"

/* A toolkit in use does not have its stubs or its spare driver on the path. */
static void folders_add_used(text_list *used, const char *root)
{
    text_list folders = {0};
    known_folders_below(&folders, root);
    EACH (folder, folders) {
        bool aside = text_ends(*folder, "/stubs") || library_is_compat(path_base(*folder));
        text_list names = aside && !text_equal(*folder, root) ? (text_list){0} : disk_list(*folder);
        EACH (name, names)
            if (catalog_find(*name))
                texts_add_once(used, disk_real_path(*folder));
    }
}

static text_list folders_in_use(const text_list *search)
{
    text_list used = {0};
    EACH (given, *search) {
        text_list own = {0}, children = disk_glob(disk_real_path(*given), "*");
        folders_add_used(&own, disk_real_path(*given));
        if (!own.count)
            EACH (child, children)
                folders_add_used(&own, *child);
        EACH (folder, own)
            texts_add_once(&used, *folder);
    }
    return used;
}

static struct job *job_with_folders(const struct job *job, const text_list *folders)
{
    struct job *changed = NEW(struct job);
    *changed = *job;
    if (!folders->count)
        return changed;
    const char *old = text_or(settings_get(&job->variables, "LD_LIBRARY_PATH"), "");
    changed->variables = (setting_list){0};
    *LIST_ADD(changed->variables) = (struct setting){
        "LD_LIBRARY_PATH", text_format("%s%s%s", texts_join(folders, ":"), *old ? ":" : "", old)};
    EACH (setting, job->variables)
        if (!text_equal(setting->name, "LD_LIBRARY_PATH"))
            *LIST_ADD(changed->variables) = *setting;
    return changed;
}

const struct job *job_with_search(const struct job *job, const text_list *search)
{
    text_list folders = folders_in_use(search);
    return job_with_folders(job, &folders);
}

/* One prefix, and one user, can hold packages for several releases of Python. */
static bool site_serves(const char *site, const struct job *job)
{
    const char *own = text_between(path_base(job->exe), "python3.", "/"),
               *its = text_between(site, "/python3.", "/");
    return !own || !its || strtol(own, NULL, 10) == strtol(its, NULL, 10);
}

/* A GPU plugin stands for its framework, and PYTHONPATH and the user's packages come first. */
static bool package_outranks(const struct package *package, const struct package *other,
                             const struct python *python)
{
    if (text_equal(package->site, other->site))
        return package->cuda && !other->cuda;
    return path_within(other->site, python->prefix) && !path_within(package->site, python->prefix);
}

static void frameworks_simulate(simulation_list *stacks, struct map *files,
                                const struct python *python, const struct job *job)
{
    LIST(const struct package *) chosen = {0};
    EACH (package, python->packages) {
        if (!framework_loads_known(package) || !site_serves(package->site, job))
            continue;
        const struct package **rival = NULL;
        EACH (known, chosen)
            if (framework_of_package((*known)->name) == framework_of_package(package->name))
                rival = known;
        if (!rival || package_outranks(package, *rival, python))
            *(rival ? rival : LIST_ADD(chosen)) = package;
    }
    EACH (package, chosen) {
        struct simulation *stack = *LIST_ADD(*stacks) = simulation_start(files, job);
        stack->framework = *package;
        framework_loads_simulate(stack, python, *package);
    }
}

/* By their sonames, which is how programs ask for them. */
static text_list core_names(const text_list *folders)
{
    text_list sonames = {0};
    EACH (folder, *folders) {
        text_list names = disk_list(*folder);
        EACH (name, names) {
            const struct library *library = catalog_find(*name);
            if (!library || library->use != USE_ESSENTIAL || library->family == FAMILY_DRIVER)
                continue;
            struct elf_file file;
            elf_file_open(&file, path_join(*folder, *name));
            texts_add_once(&sonames, text_ends(*name, ".so") && !file.soname
                                         ? NULL
                                         : text_copy(text_or(file.soname, *name)));
            elf_file_close(&file);
        }
    }
    return sonames;
}

static void installation_simulate(simulation_list *stacks, struct job *job,
                                  const text_list *folders,
                                  bool (*open)(struct simulation *, const char *, const char *))
{
    job->exe = NULL;
    struct simulation *stack = *LIST_ADD(*stacks) = simulation_start(NEW(struct map), job);
    simulation_open(stack, "libcuda.so.1", NULL);
    text_list names = core_names(folders);
    EACH (name, names)
        open(stack, *name, NULL);
}

static bool any_draws_on(const simulation_list *stacks, const text_list *folders)
{
    EACH (stack, *stacks)
        EACH (load, (*stack)->loads)
            if (catalog_find(load->path) && !library_same_stem(load->path, "libcuda.so") &&
                texts_have(folders, disk_real_path(path_folder(load->path))))
                return true;
    return false;
}

static bool library_try(struct simulation *simulation, const char *name, const char *requester)
{
    return simulation_try(simulation, name, requester).object;
}

static struct map *compiled_files_read(const installed_list *packages)
{
    struct map *files = NEW(struct map);
    text_list paths = {0};
    EACH (package, *packages)
        EACH (file, (*package)->compiled)
            texts_add(&paths, file->path);
    link_model_read_ahead(files, &paths);
    return files;
}

simulation_list stacks_simulate(const struct job *python, const text_list *search,
                                package_check_list *checks)
{
    simulation_list stacks = {0};
    struct facts facts = {0};
    struct package_index *index = NEW(struct package_index);
    text_list searched = folders_in_use(search);
    if (python->exe)
        python_survey(&facts.pythons, index, python);
    bool has_stack = false;
    if (facts.pythons.count) {
        const struct job *job = job_with_folders(python, &searched);
        struct python_packages packages = python_packages_list(index, facts.pythons.items);
        struct map *files = compiled_files_read(&packages.all);
        frameworks_simulate(&stacks, files, facts.pythons.items, job);
        has_stack = stacks.count;
        *checks = packages_check(&stacks, simulation_start(files, job), packages);
    }
    EACH (check, *checks)
        has_stack |= check->is_stack;

    if (core_names(&searched).count && !any_draws_on(&stacks, &searched)) {
        installation_simulate(&stacks, job_with_folders(python, &searched), &searched,
                              simulation_open);
    } else if (!has_stack) {
        text_list folders = texts_split(settings_get(&python->variables, "LD_LIBRARY_PATH"), ":");
        known_folders_of_machine(&folders, &facts);
        installation_simulate(&stacks, job_with_folders(python, &searched), &folders, library_try);
    }
    return stacks;
}
