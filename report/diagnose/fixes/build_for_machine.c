/* Advises the build that suits the driver and the GPU. */
#include "report/diagnose/fixes/builds.h"

#include "report/base/version.h"
#include "report/diagnose/fixes/build_advice.h"
#include "report/diagnose/fixes/paste.h"
#include "report/diagnose/rules/wording/packages.h"
#include "report/knowledge/frameworks.h"
#include "report/knowledge/gpus.h"
#include "report/knowledge/releases.h"

static const char *machine_describe(const struct demands *demands)
{
    text_list parts = {0};
    if (demands->gpu)
        texts_add(&parts, text_format("your GPU, %s%s",
                                      gpu_describe((unsigned)demands->gpu->sm, demands->gpu->name),
                                      demands->driver ? "," : ""));
    if (demands->driver)
        texts_add(&parts, demands->driver->version
                              ? text_format("driver %s", demands->driver->version)
                              : "your driver");
    return texts_join_prose(&parts);
}

/* Of the builds that have code for the GPU, the one that asks least of the driver. */
static struct build_choice least_demanding(const struct package *package, struct demands demands)
{
    struct build_choice choice = {0};
    demands.driver = NULL;
    for (size_t i = 0; !choice.build && release_at(i); i++) {
        demands.newest_cuda = release_newest_run_by(release_at(i)->name);
        if (version_part(demands.newest_cuda, 1) < 0)
            demands.newest_cuda = release_span(demands.newest_cuda).last;
        choice = build_choose(package, &demands);
    }
    return choice;
}

static void advise_without_build(struct finding *finding, const struct examination *exam,
                                 const struct package *package, struct demands demands)
{
    const char *title = wording_package_name(package), *machine = machine_describe(&demands);
    struct demands any_python = demands;
    any_python.python = NULL;
    struct build_choice choice = build_choose(package, &any_python);
    if (choice.build) {
        fix_add(finding, text_format("Make an environment with Python %s, and install %s there. No "
                                     "known build for Python %s suits this machine.",
                                     text_between(choice.release->pythons, ">=", ","),
                                     build_describe(exam, &choice), demands.python));
        return;
    }
    choice = least_demanding(package, demands);
    if (!choice.build) {
        fix_add(finding,
                text_format("No build of %s that cudatrace knows suits %s. Look for a newer "
                            "one, or build it from source.",
                            title, machine));
        return;
    }
    struct demands any_driver = demands;
    any_driver.driver = NULL;
    /* A driver is no use that is older than the GPU. */
    const struct gpu_generation *generation =
        demands.gpu ? gpu_generation_find((unsigned)demands.gpu->sm) : NULL;
    const char *driver = release_least_driver(choice.build->cuda),
               *for_gpu = generation ? release_own_driver(generation->first_toolkit) : NULL;
    const char *summary =
        text_format("No build of %s suits %s. Upgrade the driver to %d or newer", title, machine,
                    version_part(version_compare(for_gpu, driver) > 0 ? for_gpu : driver, 0));
    if (build_is_installed(&choice))
        fix_add(finding, text_format("%s.", summary));
    else
        build_advise(finding, exam, &choice, &any_driver,
                     text_format("%s, and install %s", summary, build_describe(exam, &choice)));
}

/* The tables can say which CUDA the machine needs, but not whether the release comes for it. */
static void advise_beyond_tables(struct finding *finding, const struct package *package,
                                 const struct demands *demands)
{
    const struct package_builds *builds = builds_of_package(package->name);
    struct package last = *package;
    last.version = builds_newest(builds);
    struct build_choice choice = build_choose(&last, demands);
    const char *title = wording_package_name(package), *machine = machine_describe(demands);
    const char *hint =
        choice.build ? text_format(" For release %s, that is the one for CUDA %s%s%s.",
                                   choice.release->version, choice.build->cuda,
                                   builds->indexes ? ", below " : "", text_or(builds->indexes, ""))
                     : "";
    fix_add(finding, text_format("Look for a build of %s %s %s%s. Its builds are unknown to "
                                 "cudatrace, whose tables are of %s.%s",
                                 title, package->version, *machine ? "that suits " : "with CUDA",
                                 machine, published_date, hint));
}

/* One CUDA in an environment is better than two. */
static struct build_choice choose_like_another(const struct examination *exam,
                                               const struct package *package,
                                               struct demands demands)
{
    const struct python *python = facts_python(exam->facts, package->site);
    if (python)
        EACH (other, python->packages) {
            if (!other->cuda ||
                builds_of_package(other->name) == builds_of_package(package->name) ||
                package_requirement(other, package->name))
                continue;
            demands.framework = other;
            struct build_choice choice = build_choose(package, &demands);
            if (choice.build)
                return choice;
        }
    return (struct build_choice){0};
}

/* A package that is compiled against a framework cannot change its CUDA alone. */
static const struct package *leader_of(const struct examination *exam,
                                       const struct package *package)
{
    EACH (need, package->requires) {
        const struct package *other = facts_package(exam->facts, need->name, package);
        if (!need->extra && other && other->cuda && builds_of_package(other->name) &&
            !framework_of_package(package->name) &&
            !release_runs_on(other->cuda, exam->driver.version, exam->driver.cuda))
            return other;
    }
    return package;
}

static const char *summary_of(const struct examination *exam, const struct build_choice *choice,
                              const struct demands *demands)
{
    const char *machine = machine_describe(demands);
    const char *summary = text_format("Install %s%s%s", build_describe(exam, choice),
                                      *machine ? ", which suits " : "", machine);
    const struct gpu_generation *generation =
        exam->gpu ? gpu_generation_find((unsigned)exam->gpu->sm) : NULL;
    if (generation && generation->last_toolkit)
        summary =
            text_format("%s. That GPU needs CUDA %s or older", summary, generation->last_toolkit);
    text_list sms = texts_split(choice->build->sms, " ");
    if (!exam->gpu && sms.count)
        summary = text_format("%s. It has code for GPUs from sm_%s to sm_%s", summary, sms.items[0],
                              sms.items[sms.count - 1]);
    return summary;
}

bool builds_advise_for_machine(struct finding *finding, const struct examination *exam,
                               const struct package *package)
{
    const struct package_builds *builds = builds_of_package(package->name);
    if (!builds || !builds->builds || builds->one_library_per_cuda || exam->facts->system.jetson)
        return false;
    package = leader_of(exam, package);
    struct demands demands = {exam->driver.version || exam->driver.cuda ? &exam->driver : NULL,
                              exam->gpu, .python = build_python(package), .pins = exam};
    if (build_is_newer_than_tables(package)) {
        advise_beyond_tables(finding, package, &demands);
        return true;
    }
    struct build_choice choice = choose_like_another(exam, package, demands);
    if (!choice.build || build_is_installed(&choice))
        choice = build_choose(package, &demands);
    /* The driver runs this build, but cannot compile for it. */
    if (build_is_installed(&choice) && exam->driver.cuda) {
        demands.newest_cuda = exam->driver.cuda;
        choice = build_choose(package, &demands);
    }
    if (build_is_installed(&choice) || (!choice.build && demands.newest_cuda))
        return false;
    if (choice.build)
        return build_advise(finding, exam, &choice, &demands, summary_of(exam, &choice, &demands));
    advise_without_build(finding, exam, package, demands);
    return true;
}
