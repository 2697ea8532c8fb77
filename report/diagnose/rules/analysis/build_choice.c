#include "report/diagnose/rules/analysis/build_choice.h"

#include "report/base/pep440.h"
#include "report/base/version.h"
#include "report/knowledge/releases.h"
#include "report/knowledge/wheels.h"
#include "report/packages/metadata.h"

const char *build_index(const struct package *framework)
{
    const struct package_builds *builds = builds_of_package(framework->name);
    const char *local = package_local_version(framework);
    if (!builds || !builds->indexes || !local ||
        !(text_starts(local, "cu") || text_starts(local, "cpu") || text_starts(local, "rocm")))
        return NULL;
    return text_format("%s%s/%s", builds->indexes,
                       text_has(framework->version, ".dev") ? "/nightly" : "", local);
}

bool build_is_newer_than_tables(const struct package *package)
{
    const struct package_builds *builds = builds_of_package(package->name);
    const char *newest = builds ? builds_newest(builds) : NULL;
    return newest && version_compare(package->version, newest) > 0;
}

bool build_keeps_release(const struct build_choice *choice)
{
    return package_meets(choice->package, text_format("==%s", choice->release->version));
}

bool build_is_installed(const struct build_choice *choice)
{
    const struct package *package = choice->package;
    if (!choice->build || !build_keeps_release(choice) || package->cpu_only)
        return false;
    if (package->cuda)
        return release_within(package->cuda, release_span(choice->build->cuda));
    /* A package that does not tell its CUDA is PyPI's build, unless its version has a label. */
    return text_equal(package->name, build_choice_name(choice)) && !build_choice_index(choice) &&
           !package_local_version(package) && !package->conda_name && !choice->builds->indexes &&
           package->route == ROUTE_INDEX && !choice->build->libraries;
}

static bool same_major(const char *a, const char *b)
{
    return !a || !b || version_part(a, 0) == version_part(b, 0);
}

static bool suits_framework(const struct build_choice *choice, const struct package *framework)
{
    const struct package_build *build = choice->build;
    if (!framework)
        return !choice->builds->one_library_per_cuda;
    if (!package_meets(framework, published_need(choice->release, framework->name)))
        return false;
    return choice->builds->one_library_per_cuda
               ? text_has_word(build->cuda, version_cut(framework->cuda, 2))
               : same_major(build->cuda, framework->cuda) &&
                     same_major(build->cudnn, framework->cudnn);
}

/* It needs code for the GPU, and so do the libraries that it asks for. */
static bool suits_gpu(const struct build_choice *choice, const struct gpu *gpu)
{
    if (!build_has_code(choice->build, build_is_for_arm(choice->package), (unsigned)gpu->sm))
        return false;
    text_list needs = texts_split(build_choice_index(choice) ? NULL : choice->release->needs, " ");
    EACH (line, needs) {
        struct requirement need = metadata_requirement(*line);
        const char *limit = wheel_limit(need.name, gpu->sm);
        if (limit && !version_ranges_meet(need.specifiers, limit))
            return false;
    }
    return true;
}

static bool suits(const struct build_choice *choice, const struct demands *demands)
{
    const struct package_build *build = choice->build;
    const struct driver *driver = demands->driver;
    bool for_python = !demands->python || version_within(demands->python, choice->release->pythons);
    return (build_keeps_release(choice) || (for_python && !demands->same_release)) &&
           (!build_is_for_arm(choice->package) || (build->arm_sms && choice->release->for_arm)) &&
           suits_framework(choice, demands->framework) &&
           (!driver || release_runs_on(build->cuda, driver->version, driver->cuda)) &&
           (!demands->newest_cuda || version_compare(build->cuda, demands->newest_cuda) <= 0) &&
           (!demands->gpu || suits_gpu(choice, demands->gpu));
}

/* The better first. Of one release's builds PyPI's is the best, since every mirror has it. */
static int compare_choices(const void *first, const void *second)
{
    const struct build_choice *a = first, *b = second;
    const char *preferred = a->builds->preferred;
    const int orders[] = {
        build_keeps_release(b) - build_keeps_release(a),
        text_equal(b->release->version, preferred) - text_equal(a->release->version, preferred),
        pep440_compare(b->release->version, a->release->version),
        !build_choice_index(b) - !build_choice_index(a),
    };
    for (size_t i = 0; i < COUNT(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

struct build_choice build_choose(const struct package *package, const struct demands *demands)
{
    struct build_choice none = {package, .builds = builds_of_package(package->name)};
    if (!none.builds || build_is_newer_than_tables(package))
        return none;
    LIST(struct build_choice) choices = {0};
    for (const struct package_build *build = none.builds->builds; build && build->cuda; build++) {
        published_list releases = build_releases(none.builds, build);
        EACH (release, releases) {
            struct build_choice choice = {package, none.builds, build, *release};
            if (suits(&choice, demands))
                *LIST_ADD(choices) = choice;
        }
    }
    LIST_SORT(choices, compare_choices);
    EACH (choice, choices)
        if (demands->pins && !build_broken_pin(demands->pins, choice) &&
            !build_broken_wheel(demands->pins, choice))
            return *choice;
    return choices.count ? choices.items[0] : none;
}
