#include "report/diagnose/rules/analysis/build_choice.h"

#include <string.h>

#include "report/base/version.h"
#include "report/knowledge/releases.h"

const char *build_python(const struct package *package)
{
    const char *folder = text_between(package->site, "/python3.", "/");
    return folder ? text_format("3.%d", version_part(folder, 0)) : NULL;
}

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

static bool is_arm(const struct package *package)
{
    return text_has(package->tag, "aarch64");
}

static bool same_major(const char *a, const char *b)
{
    return !a || !b || version_part(a, 0) == version_part(b, 0);
}

static bool suits_framework(const struct build_choice *choice, const struct package *framework)
{
    const struct package_build *build = choice->build;
    if (choice->builds->one_library_per_cuda)
        return framework && text_has_word(build->cuda, version_cut(framework->cuda, 2)) &&
               version_satisfies(framework->version, build->beside);
    return !framework ||
           (same_major(build->cuda, framework->cuda) && same_major(build->cudnn, framework->cudnn));
}

static bool suits(const struct build_choice *choice, const struct demands *demands)
{
    const struct package_build *build = choice->build;
    const struct driver *driver = demands->driver;
    bool arm = is_arm(choice->package);
    return version_satisfies(choice->version, build->versions) && (!arm || build->arm_sms) &&
           suits_framework(choice, demands->framework) &&
           (!driver || release_runs_on(build->cuda, driver->version, driver->cuda)) &&
           (!demands->newest_cuda || version_compare(build->cuda, demands->newest_cuda) <= 0) &&
           (!demands->gpu || build_has_code(build, arm, (unsigned)demands->gpu->sm));
}

const char *build_choice_index(const struct build_choice *choice)
{
    bool on_pypi = choice->release && text_equal(choice->release->on_pypi, choice->build->cuda) &&
                   !is_arm(choice->package);
    return on_pypi || !choice->build->index
               ? NULL
               : text_replace(choice->build->index, "{version}", choice->version);
}

static bool pins_allow(const struct build_choice *choice)
{
    EACH (requirer, choice->package->required_by)
        if (!requirer->extra && !version_satisfies(choice->version, requirer->specifiers) &&
            !(choice->release && text_has(choice->release->companions, requirer->name)))
            return false;
    return true;
}

/* Of one release's builds, PyPI's goes first: every mirror has it. */
static struct build_choice best_build(struct build_choice choice, const struct demands *demands)
{
    struct build_choice best = choice;
    for (choice.build = choice.builds->builds; choice.build && choice.build->cuda; choice.build++)
        if (suits(&choice, demands) &&
            (!best.build || (build_choice_index(&best) && !build_choice_index(&choice))))
            best = choice;
    return best;
}

struct build_choice build_choose(const struct package *package, const struct demands *demands)
{
    const struct package_builds *builds = builds_of_package(package->name);
    const char *own = text_slice(package->version, strcspn(package->version, "+"));
    struct build_choice none = {package, .builds = builds}, best = none;
    if (!builds)
        return none;
    if (!text_has(own, "dev"))
        best = best_build(
            (struct build_choice){package, builds, NULL, own, builds_release(builds, own)},
            demands);
    for (const struct package_release *row = builds->releases; row && row->version; row++) {
        if (best.build && pins_allow(&best))
            break;
        if (demands->python && !version_satisfies(demands->python, row->pythons))
            continue;
        struct build_choice other =
            best_build((struct build_choice){package, builds, NULL, row->version, row}, demands);
        if (other.build && (!best.build || pins_allow(&other)))
            best = other;
    }
    return best;
}

bool builds_is_companion(const struct package *framework, const char *name)
{
    const struct package_builds *builds = builds_of_package(framework->name);
    for (const struct package_release *row = builds ? builds->releases : NULL; row && row->version;
         row++)
        if (text_has(row->companions, text_format("%s==", name)))
            return true;
    return false;
}
