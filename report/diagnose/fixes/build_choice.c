#include "report/diagnose/fixes/build_choice.h"

#include <string.h>

#include "report/base/version.h"
#include "report/knowledge/releases.h"
#include "report/knowledge/wheels.h"
#include "report/packages/metadata.h"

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

static const char *index_of(const struct build_choice *choice)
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
        if (suits(&choice, demands) && (!best.build || (index_of(&best) && !index_of(&choice))))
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

void build_replace(struct change *change, const struct package *installed, const char *requirement)
{
    texts_add(&change->install, requirement);
    if (installed && !installed->conda_name &&
        version_satisfies(installed->version, metadata_requirement(requirement).specifiers))
        texts_add_once(&change->remove, installed->name);
}

static bool stays_needed(const struct package *package, const struct package *leaving)
{
    EACH (requirer, package->required_by)
        if (!requirer->extra && !text_equal(requirer->name, leaving->name))
            return true;
    return false;
}

/* Other builds of the package, and those of its wheels that the new CUDA's would overwrite. */
static void leftovers_remove(struct change *change, const struct python *python,
                             const struct build_choice *choice, const char *name)
{
    EACH (each, python->packages) {
        const char *cuda = metadata_cuda_in_name(each->name);
        bool other_cuda = !same_major(cuda, choice->build->cuda);
        bool rival = builds_of_package(each->name) == choice->builds &&
                     (builds_of_package(name) ? !text_equal(each->name, name) : other_cuda);
        if (!each->conda_name &&
            (rival || (other_cuda && package_requirement(choice->package, each->name) &&
                       !stays_needed(each, choice->package))))
            texts_add_once(&change->remove, each->name);
    }
}

static void companions_add(struct change *change, const struct examination *exam,
                           const struct build_choice *choice)
{
    text_list companions = texts_split(choice->release ? choice->release->companions : NULL, " ");
    EACH (each, companions) {
        const char *name = metadata_requirement(*each).name;
        const struct package *saved = facts_package(exam->facts, name, choice->package);
        struct package requirer = {.name = name};
        EACH (known, choice->package->required_by)
            if (text_equal(known->name, name))
                requirer.version = known->version;
        if (saved || requirer.version)
            build_replace(change, saved ? saved : &requirer, *each);
    }
}

struct change build_change(const struct examination *exam, const struct build_choice *choice)
{
    const struct package *package = choice->package;
    const struct package_build *build = choice->build;
    const char *wanted =
        text_or(build->package, texts_split(choice->builds->packages, " ").items[0]);
    const char *name = metadata_requirement(wanted).name;
    const struct python *python = facts_python(exam->facts, package->site);
    struct change change = {package->site, .index = index_of(choice),
                            .megabytes = build->megabytes};
    if (python)
        leftovers_remove(&change, python, choice, name);

    /* Only an index tells apart two builds of one name and release. */
    bool twins = choice->builds->indexes || change.index || package_local_version(package);
    const struct package *own = facts_package(exam->facts, name, package);
    bool shared_files = own && own->rivals.count;
    build_replace(&change, twins || shared_files ? own : NULL,
                  text_format("%s==%s", wanted, choice->version));
    text_list with = texts_split(build->with, " ");
    EACH (each, with)
        texts_add(&change.install, *each);
    companions_add(&change, exam, choice);

    if (choice->builds->conda && package->conda_name) {
        texts_add(&change.conda, choice->builds->conda);
        texts_add(&change.conda,
                  conda_cuda_requirement(build->cuda, exam->gpu ? exam->gpu->sm : 0));
    }
    return change;
}
