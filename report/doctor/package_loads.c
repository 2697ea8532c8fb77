#include "report/doctor/package_loads.h"

#include <string.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/doctor/named_loads.h"
#include "report/doctor/package_sources.h"
#include "report/inspect/symbol_names.h"
#include "report/knowledge/frameworks.h"
#include "report/knowledge/wheels.h"
#include "report/packages/optional.h"
#include "report/packages/python.h"
#include "tracer/gpu/catalog.h"

struct attempt {
    const struct package_file *file;
    struct link_result result;
};

struct trial {
    struct import import;
    LIST(struct attempt) attempts;
    struct map served;                  /* the families of which a member loads */
    struct map lacking;                 /* from what is lacked to how many files lack it */
    size_t mains, mains_loaded;         /* the files that are neither bundled nor extra */
    const struct package_file *largest; /* of those */
};

static bool is_main(const struct package_file *file)
{
    return !file->is_bundled && !file->is_extra;
}

/* The same for all releases of it. */
static const char *lack_of(const struct link_failure *failure)
{
    const char *name = path_base(failure->lacks.items[0]);
    return text_slice(name, strcspn(name, "."));
}

/* Loading. */

static struct link_result file_try_apart(const struct trial *trial, const struct package_file *file)
{
    const struct import *import = &trial->import;
    struct import apart = {import->packages, import->package,
                           .simulation = simulation_branch(import->simulation)};
    struct link_result result = import_try(&apart, file->path, NULL);
    memory_free(apart.simulation->loads.items);
    return result;
}

/* No process has several releases of a GPU library together, or several builds of one file. */
static struct link_result file_try(struct trial *trial, const struct package_file *file)
{
    if (catalog_find(file->path) || map_get(&trial->served, file->family))
        return file_try_apart(trial, file);
    return import_try(&trial->import, file->path, NULL);
}

/* conda keeps plugins, stubs and other systems' libraries in folders of their own. */
static bool is_out_of_reach(const struct installed *package, const struct package_file *file)
{
    return !package->metadata && !file->is_module &&
           !text_equal(path_folder(file->path), path_join(package->package.site, "lib"));
}

static void files_try(struct trial *trial, const package_file_list *files)
{
    EACH (file, *files)
        if (!file->other && !is_out_of_reach(trial->import.package, file)) {
            struct attempt attempt = {file, file_try(trial, file)};
            *LIST_ADD(trial->attempts) = attempt;
            if (attempt.result.object)
                map_put(&trial->served, file->family)->value = trial;
        }

    /* The order in which the package loads its files is not known, so one may have come too early.
     */
    size_t last_success = 0;
    EACH (attempt, trial->attempts)
        last_success =
            attempt->result.added.count ? (size_t)(attempt - trial->attempts.items) : last_success;
    for (size_t i = 0; i < last_success; i++)
        if (!trial->attempts.items[i].result.object)
            trial->attempts.items[i].result = file_try(trial, trial->attempts.items[i].file);
}

static void outcomes_count(struct trial *trial)
{
    EACH (attempt, trial->attempts) {
        const struct package_file *file = attempt->file;
        if (attempt->result.object)
            map_put(&trial->served, file->family)->value = trial;
        if (!is_main(file))
            continue;
        trial->mains++;
        trial->mains_loaded += attempt->result.object != NULL;
        if (!trial->largest || file->size > trial->largest->size)
            trial->largest = file;
        if (attempt->result.failure.lacks.count) {
            struct map_entry *entry = map_put(&trial->lacking, lack_of(&attempt->result.failure));
            entry->value = (void *)((uintptr_t)entry->value + 1);
        }
    }
}

/* Judging. */

static const char *without_number(const char *name)
{
    size_t length = strlen(name);
    while (length > 1 && strchr("0123456789", name[length - 1]))
        length--;
    return text_slice(name, length);
}

/* Python imports any module. A library is loaded only if something asks for it: where that is
 * another compiled file, that file's own load is the test. */
static bool is_asked_for(const struct trial *trial, const struct attempt *attempt)
{
    const struct package_file *file = attempt->file;
    const struct installed *package = trial->import.package;
    const struct link_failure *failure = &attempt->result.failure;
    bool own_fault = text_equal(failure->unusable, file->path);
    if (file->is_module)
        return true;
    if (file->is_bundled || wheel_holds_gpu_tools(package->package.name))
        return false;
    if (!trial->mains_loaded)
        return package->metadata || (failure->lacks.count && !own_fault);
    /* Linker scripts and files for other processors go by the same names. */
    if (own_fault && failure->state >= ELF_NOT_ELF && failure->state != ELF_CUT)
        return false;
    return package->metadata &&
           sources_mention(&trial->import.packages->sources, package, without_number(file->name));
}

/* What no working installation of the package is without: CUDA, and its own files. */
static bool lacks_essentials(const struct trial *trial, const struct attempt *attempt)
{
    EACH (lack, attempt->result.failure.lacks) {
        const struct library *library = catalog_find(*lack);
        if (library && (library->family == FAMILY_TOOLKIT || library->family == FAMILY_CUDNN) &&
            !text_has(attempt->file->name, library->stem + strlen("lib")))
            return true;
        claim_list providers = python_packages_providers(trial->import.packages, path_base(*lack));
        EACH (provider, providers)
            if (provider->owner == trial->import.package)
                return true;
    }
    return false;
}

static bool lacks_only_an_option(const struct trial *trial, const struct attempt *attempt)
{
    const struct installed *installed = trial->import.package;
    struct package owner = installed->package;
    EACH (need, installed->needs)
        if (need->extra && python_package_matters(need->name) &&
            !index_resolve(trial->import.packages->index, installed, need->name))
            *LIST_ADD(owner.requires) = (struct dependency){need->name, .extra = need->extra};
    EACH (lack, attempt->result.failure.lacks)
        if (library_is_optional(&owner, attempt->file->path, *lack, false))
            return true;
    return false;
}

/* A bridge to a framework may take its functions from the process, without linking it. */
static bool is_bridge(const struct trial *trial, const struct attempt *attempt)
{
    const char *symbol = attempt->result.failure.symbol.name;
    const struct framework *framework =
        symbol ? framework_of_symbol_family(symbol_name_read(symbol).family) : NULL;
    const struct package *host = trial->import.simulation->framework;
    const struct shared_file *file =
        link_model_read(trial->import.simulation->map, attempt->file->path);
    if (!framework || !file || (host && framework_of_package(host->name) == framework))
        return false;
    EACH (needed, file->needed)
        if (framework_has_library(framework, *needed))
            return false;
    return true;
}

/* Where the file that it lacks is one of the package's own, that one's failure is the cause. */
static const struct attempt *cause_of(const struct trial *trial, const struct attempt *attempt)
{
    EACH (lack, attempt->result.failure.lacks)
        EACH (other, trial->attempts)
            if (!other->result.object && !other->result.failure.unusable &&
                text_equal(path_base(other->file->path), *lack))
                return other;
    return attempt;
}

/* Who brings a build for each release of a library means one of them to load. */
static bool is_one_of_series(const struct trial *trial, const struct attempt *attempt)
{
    EACH (other, trial->attempts)
        if (other != attempt && text_equal(other->file->family, attempt->file->family) &&
            !text_equal(other->result.failure.error, attempt->result.failure.error))
            return true;
    return false;
}

/* A few modules of a large package may be for those who have some library: a transport, a codec, a
 * thread pool. A library that most of it needs, or its heart, is no such option. */
static bool is_optional_part(const struct trial *trial, const struct attempt *attempt)
{
    const struct package_file *file = attempt->file;
    const struct link_failure *failure = &attempt->result.failure;
    if (!trial->mains_loaded)
        return file->is_extra && trial->mains;
    if (file->is_extra || lacks_only_an_option(trial, attempt) || is_bridge(trial, attempt))
        return true;
    return failure->lacks.count && !failure->unusable && !lacks_essentials(trial, attempt) &&
           !is_one_of_series(trial, attempt) &&
           2 * (uintptr_t)map_get(&trial->lacking, lack_of(failure)) < trial->mains &&
           !(file == trial->largest && file->is_module) &&
           !sources_import_at_once(trial->import.package, file->path, file->name);
}

/* A package with a build for each CUDA may keep one under the plain name too, for older callers. */
static bool is_superseded(const struct trial *trial, const struct package_file *file)
{
    EACH (other, trial->attempts)
        if (other->result.object && other->file->for_one_cuda && !file->for_device &&
            text_equal(other->file->kin, file->kin))
            return true;
    return false;
}

static bool is_fault(const struct trial *trial, const struct attempt *attempt)
{
    return !attempt->result.object && !map_get(&trial->served, attempt->file->family) &&
           !is_superseded(trial, attempt->file) && !is_optional_part(trial, attempt) &&
           is_asked_for(trial, attempt);
}

struct package_loads package_loads_simulate(struct python_packages *packages,
                                            struct installed *package,
                                            const struct simulation *host)
{
    struct trial trial = {.import = {packages, package, .simulation = simulation_branch(host)}};
    package_file_list files = package_files_list(package, host);
    files_try(&trial, &files);
    outcomes_count(&trial);

    struct package_loads loads = {trial.import.simulation, .files = files.count};
    struct map blamed = {0};
    EACH (file, files) {
        loads.other = text_or(loads.other, file->other);
        /* What only its owner knows how to load can pass, but cannot be blamed. */
        if (!trial.attempts.count && !file->other && file_try_apart(&trial, file).object)
            loads.loaded++;
    }
    EACH (attempt, trial.attempts) {
        const struct package_file *file = attempt->file;
        const struct object *object = attempt->result.object;
        const struct attempt *cause = is_fault(&trial, attempt) ? cause_of(&trial, attempt) : NULL;
        if (cause && map_add_once(&blamed, cause->file->path))
            *LIST_ADD(loads.faults) =
                import_first_failure(&trial.import, (struct failed_load){cause->file->path, NULL,
                                                                         cause->result.failure});
        EACH (lack, attempt->result.failure.lacks)
            texts_add_once(&loads.lacks, *lack);
        loads.loaded += object != NULL;

        /* What the framework loads is judged with the framework. */
        if (!object || link_model_find(host->map, object->place.path) ||
            !link_model_find(loads.simulation->map, object->place.path) ||
            wheel_holds_gpu_tools(package->package.name))
            continue;
        loads.for_device |= file->for_device && loads.other;
        if (object_has_gpu_code(object) && !catalog_find(file->path))
            loads.gpu_file = text_or(loads.gpu_file, object->place.path);
        text_list names = object_named_loads(object);
        EACH (name, names) {
            struct link_result result = import_try(&trial.import, *name, object->place.path);
            if (!result.object)
                *LIST_ADD(loads.faults) =
                    (struct failed_load){*name, object->place.path, result.failure};
        }
    }
    return loads;
}
