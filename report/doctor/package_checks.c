#include "report/doctor/package_checks.h"

#include <string.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/doctor/import_plan.h"
#include "report/doctor/package_loads.h"
#include "report/doctor/package_sources.h"
#include "report/knowledge/package_files.h"
#include "report/knowledge/system_libraries.h"
#include "report/packages/frameworks.h"
#include "report/packages/relations.h"
#include "tracer/gpu/catalog.h"

struct checker {
    struct python_packages packages;
    simulation_list *simulations, frameworks;
    const struct simulation *bare;
    struct map causes; /* that some simulation shows already */
    size_t failing;    /* the simulations of packages that fail */
};

/* Hosts. */

static const struct framework *framework_of(const struct simulation *host)
{
    return framework_of_package(host->framework->name);
}

static bool is_part_of(const struct installed *package, const struct simulation *host)
{
    if (!host->framework)
        return false;
    EACH (folder, package->folders)
        if (framework_of_folder(path_base(*folder), strlen(path_base(*folder))) ==
            framework_of(host))
            return true;
    return framework_of_package(package->package.name) == framework_of(host);
}

static bool requires_framework(const struct checker *checker, const struct installed *package,
                               const struct simulation *host)
{
    EACH (need, package->needs) {
        const struct installed *required =
            need->extra ? NULL : index_resolve(checker->packages.index, package, need->name);
        if (required && is_part_of(required, host))
            return true;
    }
    return false;
}

static const struct simulation *host_declared(const struct checker *checker,
                                              const struct installed *package)
{
    EACH (host, checker->frameworks)
        if (is_part_of(package, *host))
            return *host;
    EACH (host, checker->frameworks)
        if (requires_framework(checker, package, *host))
            return *host;
    return checker->bare;
}

/* Many extensions do not require their framework, so that an installer leaves it as it is. */
static bool builds_on(struct checker *checker, const struct installed *package,
                      const struct package_loads *loads, const struct simulation *host)
{
    EACH (lack, loads->lacks) {
        claim_list providers = python_packages_providers(&checker->packages, *lack);
        EACH (provider, providers)
            if (is_part_of(provider->owner, host) && !catalog_find(*lack))
                return true;
    }
    const char *module = texts_split(framework_of(host)->folders, " ").items[0];
    return loads->faults.count &&
           sources_mention(&checker->packages.sources, package, text_format("import %s", module));
}

/* Outcomes. */

static const char *reason_of(const struct failed_load *fault)
{
    const struct link_failure *failure = &fault->failure;
    const char *file = path_base(failure->needer);
    if (failure->unusable)
        return text_format("%s is %s", path_base(failure->unusable),
                           failure->state <= ELF_DANGLING ? "gone" : "unusable");
    if (failure->lacks.count) {
        const char *lack = path_base(failure->lacks.items[0]);
        const struct system_library *known = system_library_find(lack);
        return text_format("%s is not found", known ? known->product : lack);
    }
    return text_format(failure->symbol.name      ? "%s lacks a symbol"
                       : failure->symbol.version ? "%s needs a newer library"
                                                 : "%s is refused",
                       file);
}

/* One system library may fail many packages, and that is one finding. Which CUDA a package needs
 * is a matter of that package alone. */
static const char *cause_of(const struct link_failure *failure)
{
    EACH (lack, failure->lacks)
        if (catalog_find(*lack))
            return text_format("%s %s", path_folder(failure->needer), *lack);
    return failure->lacks.count ? failure->lacks.items[0] : failure->error;
}

/* What one of CUDA's libraries lacks is told with the framework that lacks it too. */
static bool framework_shows(const struct checker *checker, const struct link_failure *failure)
{
    if (!catalog_find(failure->needer) || !failure->lacks.count)
        return false;
    EACH (host, checker->frameworks)
        EACH (load, (*host)->loads)
            if (text_has(load->error, failure->lacks.items[0]))
                return true;
    return false;
}

/* False if other simulations show them all. A package's first bad symbol stands for the rest. */
static bool faults_show(struct checker *checker, const struct package_loads *loads)
{
    size_t before = loads->simulation->loads.count;
    bool symbol_shown = false;
    EACH (fault, loads->faults) {
        struct map_entry *entry = map_put(&checker->causes, cause_of(&fault->failure));
        if (!entry->value && !(symbol_shown && fault->failure.symbol.name) &&
            !framework_shows(checker, &fault->failure))
            simulation_fail(loads->simulation, fault->name, fault->requester, &fault->failure);
        entry->value = checker;
        symbol_shown |= fault->failure.symbol.name != NULL;
    }
    return loads->simulation->loads.count > before;
}

static const struct predicted_load *first_failure(const struct simulation *simulation)
{
    EACH (load, simulation->loads)
        if (!load->path && !file_comes_with_driver(load->requested))
            return load;
    return NULL;
}

static bool has_rivals(const struct checker *checker, const struct installed *package)
{
    return relations_describe_rivals(checker->packages.index, package, &(struct package){0}).count;
}

static void process_add(struct checker *checker, struct package_check *check,
                        const struct package_loads *loads)
{
    /* So that the rules know of the GPU, and of whether this package wants one. */
    if (loads->gpu_file)
        simulation_open(loads->simulation, "libcuda.so.1", loads->gpu_file);
    else
        simulation_try(loads->simulation, "libcuda.so.1", NULL);
    *LIST_ADD(*checker->simulations) = loads->simulation;
    check->pid = (int64_t)checker->simulations->count;
}

static void loads_judge(struct checker *checker, struct package_check *check,
                        const struct installed *package, const struct package_loads *loads)
{
    const struct framework *known = framework_of_package(package->package.name);
    check->files_loaded = (int64_t)loads->loaded;
    check->is_stack = known ? !known->steps : loads->gpu_file && !checker->frameworks.count;
    check->state = loads->faults.count ? CHECK_FAILS : loads->loaded ? CHECK_LOADS : CHECK_UNKNOWN;
    if (loads->faults.count)
        check->reason = reason_of(loads->faults.items);
    else if (!loads->loaded)
        check->reason = loads->other ? text_format("its files are for another %s", loads->other)
                                     : "nothing here would load its files";
    check->has_gpu_code = loads->gpu_file;
    if (loads->faults.count && checker->failing >= MOST_FAILING_PROCESSES && !known)
        return;
    if (faults_show(checker, loads) || check->is_stack || loads->gpu_file || loads->for_device ||
        has_rivals(checker, package)) {
        checker->failing += loads->faults.count > 0;
        process_add(checker, check, loads);
    }
}

static struct package_check package_check(struct checker *checker, struct installed *package)
{
    struct package_check check = package_check_start(package);
    const struct simulation *host = host_declared(checker, package);
    struct package_loads loads = {0};
    if (host == checker->bare) {
        loads = package_loads_simulate(&checker->packages, package, host);
        EACH (other, checker->frameworks)
            if (host == checker->bare && builds_on(checker, package, &loads, *other))
                host = *other;
    }

    if (is_part_of(package, host) && first_failure(host)) {
        check.state = CHECK_FAILS;
        check.reason = text_format("%s would not load", path_base(first_failure(host)->requested));
    } else if (host->ended) {
        check.state = CHECK_UNKNOWN;
        check.reason = text_format("%s fails first", framework_describe(host->framework));
    } else {
        if (host != checker->bare)
            loads = package_loads_simulate(&checker->packages, package, host);
        loads_judge(checker, &check, package, &loads);
    }
    return check;
}

package_check_list packages_check(simulation_list *simulations, const struct simulation *bare,
                                  struct python_packages packages)
{
    struct checker checker = {packages, simulations, .bare = bare};
    EACH (simulation, *simulations)
        *LIST_ADD(checker.frameworks) = *simulation;
    package_check_list checks = {0};
    EACH (package, checker.packages.all)
        if ((*package)->compiled.count)
            *LIST_ADD(checks) = package_check(&checker, *package);
    import_plan_add(&checks, &checker.packages);
    return checks;
}
