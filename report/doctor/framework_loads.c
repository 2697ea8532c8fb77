#include "report/doctor/framework_loads.h"

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/knowledge/releases.h"
#include "report/knowledge/wheels.h"
#include "report/packages/frameworks.h"
#include "tracer/gpu/catalog.h"

struct import {
    struct simulation *simulation;
    const struct python *python;
    const struct package *package;
    const char *asker; /* the file that calls dlopen for libraries that it does not link */
    bool try_failed;   /* the last LOAD_TRY did */
};

/* The framework's own files that match these patterns, which are joined by spaces. */
static text_list files_of(const struct import *import, const char *patterns)
{
    text_list files = {0}, list = texts_split(patterns, " ");
    EACH (pattern, list) {
        text_list matches = disk_glob(import->package->site, *pattern);
        EACH (match, matches)
            texts_add(&files, *match);
    }
    return files;
}

static const char *file_of(const struct import *import, const char *patterns)
{
    text_list files = files_of(import, patterns);
    return files.count ? files.items[0] : NULL;
}

/* NULL if it is absent. */
static const char *passage_read(const struct import *import, const struct passage *passage)
{
    const char *text = disk_read(file_of(import, passage->file));
    if (passage->from)
        text = text_between(text, passage->from, passage->to);
    return !passage->mark || text_has(text, passage->mark) ? text : NULL;
}

/* NULL where this build's release of the library is not known, or has no such library. */
static const char *soname_of(const struct import *import, const char *stem)
{
    const char *cudnn = import->package->cudnn;
    if (text_equal(stem, "libcudnn"))
        return cudnn ? text_format("libcudnn.so.%d", version_part(cudnn, 0)) : NULL;
    return release_soname(import->package->cuda, stem);
}

static void files_import(const struct import *import, const char *patterns)
{
    text_list files = files_of(import, patterns);
    EACH (file, files)
        if (!import->simulation->ended)
            import->simulation->ended = !simulation_open(import->simulation, *file, NULL);
}

static void files_open(const struct import *import, const char *patterns)
{
    text_list files = files_of(import, patterns);
    EACH (file, files)
        if (!import->simulation->ended)
            simulation_open(import->simulation, *file, NULL);
}

static void libraries_open(const struct import *import, const char *stems)
{
    text_list list = texts_split(stems, " ");
    EACH (stem, list)
        if (!import->simulation->ended && soname_of(import, *stem))
            simulation_open(import->simulation, soname_of(import, *stem), import->asker);
}

/* From Python, by its path: the loader then reuses it wherever it is asked for by name. */
static bool wheel_preload(const struct import *import, const char *stem)
{
    const char *name = text_or(soname_of(import, stem), text_format("%s.so.*", stem));
    text_list folders = wheel_library_folders();
    EACH (site, import->python->sites)
        EACH (folder, folders) {
            text_list files = disk_glob(*site, path_join(*folder, name));
            if (files.count)
                return simulation_try(import->simulation, files.items[0], NULL).object;
        }
    return false;
}

/* Every GPU library that this Python source names, in its order. */
static void wheels_preload(const struct import *import, const char *source)
{
    text_list words = texts_split(source, "\"' \n"), stems = {0};
    EACH (word, words) {
        const struct library_package *wheel =
            text_starts(*word, "lib") ? library_package(*word) : NULL;
        if (wheel && wheel->pip && texts_add_once(&stems, catalog_find(*word)->stem))
            wheel_preload(import, catalog_find(*word)->stem);
    }
}

/* NVIDIA's cuda-pathfinder tries the wheels, then the loader, then CUDA_HOME. */
static void pathfinder_preload(const struct import *import, const char *stem)
{
    const setting_list *variables = &import->simulation->job->variables;
    const char *name = soname_of(import, stem);
    const char *home =
        text_or(settings_get(variables, "CUDA_PATH"), settings_get(variables, "CUDA_HOME"));
    if (!wheel_preload(import, stem) && name &&
        !simulation_try(import->simulation, name, NULL).object && home)
        simulation_try(import->simulation, text_format("%s/lib64/%s", home, name), NULL);
}

static bool step_applies(const struct import *import, const struct load_step *step)
{
    return version_within(import->package->version, text_or(step->versions, "")) &&
           version_within(import->package->cuda, text_or(step->cudas, "")) &&
           step->after != (import->try_failed ? IF_TRY_WORKED : IF_TRY_FAILED) &&
           (!step->provided.file || passage_read(import, &step->provided)) &&
           !passage_read(import, &step->unless);
}

static void step_take(struct import *import, const struct load_step *step)
{
    text_list stems = texts_split(step->what, " ");
    switch (step->action) {
    case LOAD_TRY:
        import->try_failed =
            file_of(import, step->what) &&
            !simulation_try(import->simulation, file_of(import, step->what), NULL).object;
        break;
    case LOAD_IMPORT:
        files_import(import, step->what);
        break;
    case LOAD_OPEN:
        files_open(import, step->what);
        break;
    case LOAD_BY_NAME:
        libraries_open(import, step->what);
        break;
    case LOAD_WHEELS:
        wheels_preload(import, passage_read(import, &step->named_in));
        break;
    case LOAD_PATHFINDER:
        EACH (stem, stems)
            pathfinder_preload(import, *stem);
        break;
    case LOAD_NOTHING:
        break;
    }
}

bool framework_loads_known(const struct package *framework)
{
    const struct framework *known = framework_of_package(framework->name);
    return known && known->steps;
}

void framework_loads_simulate(struct simulation *simulation, const struct python *python,
                              const struct package *framework)
{
    const struct framework *known = framework_of_package(framework->name);
    const char *module = text_format("%s/%s/__init__.py", framework->site,
                                     texts_split(known->folders, " ").items[0]);
    struct import import = {simulation, python, .package = framework};
    import.asker = text_or(file_of(&import, known->asker), module);
    simulation_assume(simulation, module);
    if (!framework->cuda && !file_of(&import, known->gpu_files) &&
        !framework_says_cuda(framework)) {
        simulation_try(simulation, "libcuda.so.1", NULL);
        return;
    }

    /* The driver goes first, so that it is judged even if the import fails. */
    simulation_open(simulation, "libcuda.so.1", import.asker);
    size_t before = simulation->loads.count;
    for (const struct load_step *step = known->steps; step->action; step++)
        if (step_applies(&import, step))
            step_take(&import, step);

    /* Where the framework's files are not laid out as expected, its metadata is what is left. */
    if (simulation->loads.count == before) {
        wheels_preload(&import, "libcudart.so libcublasLt.so libcublas.so libcudnn.so");
        libraries_open(&import, "libcudart libcublas libcudnn");
    }
}
