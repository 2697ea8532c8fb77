#include "report/diagnose/fixes/builds.h"

#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/fixes/build_change.h"
#include "report/diagnose/fixes/paste.h"
#include "report/knowledge/gpus.h"
#include "report/knowledge/releases.h"
#include "report/knowledge/wheels.h"
#include "report/packages/frameworks.h"
#include "report/packages/metadata.h"
#include "tracer/gpu/catalog.h"

static const char *title_of(const struct package *package)
{
    const struct framework *framework = framework_of_package(package->name);
    return framework ? framework->title : package->name;
}

/* For a build that does not look into NVIDIA's wheels by itself. */
static void libraries_add(struct change *change, const struct examination *exam,
                          const struct build_choice *choice)
{
    const struct package_build *build = choice->build;
    text_list stems = texts_split(build->libraries, " ");
    int cuda = version_part(build->cuda, 0);
    EACH (stem, stems) {
        bool is_cudnn = catalog_find(text_format("%s.so", *stem))->family == FAMILY_CUDNN;
        const char *soname = is_cudnn ? text_format("%s.so.%s", *stem, build->cudnn)
                                      : release_soname(build->cuda, *stem);
        const char *wheel = soname ? wheel_name(soname, cuda) : NULL;
        if (!wheel)
            continue;
        const char *specifiers = wheel_specifiers(soname, cuda);
        const struct package *present = facts_package(exam->facts, wheel, choice->package);
        bool by_extra = text_has(build->package, "[");
        if (!by_extra && !(present && version_satisfies(present->version, specifiers)))
            texts_add(&change->install, text_format("%s%s", wheel, specifiers));
        texts_add_once(
            &change->library_path,
            path_join(present ? present->site : choice->package->site, wheel_folder(soname, cuda)));
    }
}

static bool choice_advise(struct finding *finding, const struct examination *exam,
                          const struct build_choice *choice, const char *summary,
                          const struct package *framework)
{
    struct change change = build_change(exam, choice);
    if (!change_is_by_conda(exam, &change))
        libraries_add(&change, exam, choice);
    if (framework) {
        texts_add(&change.hold, framework->name);
        change.megabytes = 0;
    }
    const struct framework *known = framework_of_package(choice->package->name);
    if (change.library_path.count && known && known->preloader)
        summary = text_format("%s. A call of %s in the program can take the place of the export",
                              summary, known->preloader);
    return change_advise(finding, exam, summary, &change);
}

static const char *choice_describe(const struct examination *exam,
                                   const struct build_choice *choice)
{
    struct change change = build_change(exam, choice);
    if (change_is_by_conda(exam, &change))
        return text_format("%s for CUDA %s", title_of(choice->package),
                           version_cut(choice->build->cuda, 1));
    return text_format("%s %s for CUDA %s", title_of(choice->package), choice->version,
                       choice->build->cuda);
}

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
    const char *title = title_of(package), *machine = machine_describe(&demands);
    struct demands any_python = demands;
    any_python.python = NULL;
    struct build_choice choice = build_choose(package, &any_python);
    if (choice.build) {
        fix_add(finding, text_format("Make an environment with Python %s, and install %s there. No "
                                     "known build for Python %s suits this machine.",
                                     text_between(choice.release->pythons, ">=", ","),
                                     choice_describe(exam, &choice), demands.python));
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
    /* A driver is no use that is older than the GPU. */
    const struct gpu_generation *generation =
        demands.gpu ? gpu_generation_find((unsigned)demands.gpu->sm) : NULL;
    const char *driver = release_least_driver(choice.build->cuda),
               *for_gpu = generation ? release_own_driver(generation->first_toolkit) : NULL;
    const char *summary =
        text_format("No build of %s suits %s. Upgrade the driver to %d or newer", title, machine,
                    version_part(version_compare(for_gpu, driver) > 0 ? for_gpu : driver, 0));
    if (version_compare(choice.version, package->version) == 0 && package->cuda &&
        release_within(package->cuda, release_span(choice.build->cuda)))
        fix_add(finding, text_format("%s.", summary));
    else
        choice_advise(finding, exam, &choice,
                      text_format("%s, and install %s", summary, choice_describe(exam, &choice)),
                      NULL);
}

static bool is_installed(const struct build_choice *choice)
{
    const struct package *package = choice->package;
    return choice->build && package->cuda &&
           version_compare(choice->version, package->version) == 0 &&
           release_within(package->cuda, release_span(choice->build->cuda));
}

bool builds_advise_for_machine(struct finding *finding, const struct examination *exam,
                               const struct package *package)
{
    const struct package_builds *builds = builds_of_package(package->name);
    if (!builds || !builds->builds || builds->one_library_per_cuda || exam->facts->system.jetson)
        return false;
    struct demands demands = {exam->driver.version || exam->driver.cuda ? &exam->driver : NULL,
                              exam->gpu, .python = build_python(package)};
    /* One CUDA in an environment is better than two. */
    const struct python *python = facts_python(exam->facts, package->site);
    struct build_choice choice = {0};
    if (python)
        EACH (other, python->packages)
            if (!choice.build && other->cuda && builds_of_package(other->name) != builds &&
                !package_requirement(other, package->name)) {
                struct demands shared = demands;
                shared.framework = other;
                choice = build_choose(package, &shared);
            }
    if (!choice.build || is_installed(&choice))
        choice = build_choose(package, &demands);
    /* The driver runs this build, but cannot compile for it. */
    if (is_installed(&choice) && exam->driver.cuda) {
        demands.newest_cuda = exam->driver.cuda;
        choice = build_choose(package, &demands);
    }
    if (is_installed(&choice) || (!choice.build && demands.newest_cuda))
        return false;
    if (!choice.build) {
        advise_without_build(finding, exam, package, demands);
        return true;
    }
    const char *machine = machine_describe(&demands);
    const char *summary = text_format("Install %s%s%s", choice_describe(exam, &choice),
                                      *machine ? ", which suits " : "", machine);
    const struct gpu_generation *generation =
        exam->gpu ? gpu_generation_find((unsigned)exam->gpu->sm) : NULL;
    if (generation && generation->last_toolkit)
        summary =
            text_format("%s. That GPU needs CUDA %s or older", summary, generation->last_toolkit);
    text_list sms = texts_split(choice.build->sms, " ");
    if (!exam->gpu && sms.count)
        summary = text_format("%s. It has code for GPUs from sm_%s to sm_%s", summary, sms.items[0],
                              sms.items[sms.count - 1]);
    return choice_advise(finding, exam, &choice, summary, NULL);
}

bool builds_advise_rebuild(struct finding *finding, const struct examination *exam,
                           const struct package *odd, const struct package *framework)
{
    const struct package_builds *builds = builds_of_package(odd->name);
    bool compiled_here = odd->route != ROUTE_INDEX || text_has(odd->tag, "-linux_");
    if (builds ? !builds->from_source
               : !compiled_here || odd->conda_name ||
                     (framework && builds_is_companion(framework, odd->name)))
        return false;
    bool in_folder = odd->source && (odd->route == ROUTE_EDITABLE || odd->route == ROUTE_FOLDER);
    const char *summary = text_format(
        "Compile %s again%s. That %scan take long", odd->name,
        framework ? text_format(", against the installed %s", framework_describe(framework)) : "",
        framework && framework->cuda
            ? text_format("needs nvcc of CUDA %s, and ", version_cut(framework->cuda, 1))
            : "");
    struct change change = {odd->site, .from_source = true,
                            .editable = in_folder && odd->route == ROUTE_EDITABLE};
    texts_add(&change.install,
              in_folder ? odd->source
                        : text_format("%s==%s", odd->name, text_between(odd->version, "", "+")));
    if (builds && builds->for_building)
        *LIST_ADD(change.for_building) = (struct setting){builds->for_building, "TRUE"};
    if ((!builds && !in_folder && odd->route != ROUTE_INDEX) ||
        !change_advise(finding, exam, summary, &change))
        fix_add(finding, text_format("%s.", summary));
    return true;
}

static const char *companion_of(const struct package *framework, const char *name)
{
    const struct package_release *release =
        builds_release(builds_of_package(framework->name), framework->version);
    text_list companions = texts_split(release ? release->companions : NULL, " ");
    EACH (each, companions)
        if (text_equal(metadata_requirement(*each).name, name))
            return *each;
    return NULL;
}

static bool advise_release(struct finding *finding, const struct examination *exam,
                           const struct package *odd, const struct package *framework)
{
    const char *known = companion_of(framework, odd->name);
    struct change change = {odd->site, .upgrade = !known};
    change.index = builds_is_companion(framework, odd->name) ? build_index(framework) : NULL;
    build_replace(&change, known || change.index ? odd : NULL, text_or(known, odd->name));
    if (odd->conda_name)
        texts_add(&change.conda, odd->conda_name);
    /* The job would fail on these next. */
    EACH (other, framework->required_by)
        if (!other->extra && !text_equal(other->name, odd->name) &&
            !version_satisfies(framework->version, other->specifiers) &&
            builds_is_companion(framework, other->name))
            texts_add(&change.install, text_or(companion_of(framework, other->name), other->name));
    texts_add(&change.hold, framework->name);
    const char *own = framework_describe(framework);
    return change_advise(finding, exam,
                         known && !change_is_by_conda(exam, &change)
                             ? text_format("Install %s %s, which is built for %s", odd->name,
                                           text_replace(text_between(known, "==", " "), ".*", ""),
                                           own)
                             : text_format("Install the newest %s that accepts %s", odd->name, own),
                         &change);
}

bool builds_advise_for_framework(struct finding *finding, const struct examination *exam,
                                 const struct package *odd, const struct package *framework)
{
    const struct package_builds *builds = builds_of_package(odd->name);
    const struct dependency *pin = package_requirement(odd, framework->name);
    if (builds_advise_rebuild(finding, exam, odd, framework))
        return true;
    if (!builds || !framework->cuda ||
        (!builds->releases && pin && !version_satisfies(framework->version, pin->specifiers)))
        return advise_release(finding, exam, odd, framework);

    struct build_choice choice =
        build_choose(odd, &(struct demands){.python = build_python(odd), .framework = framework});
    if (!choice.build)
        return false;
    const char *built_for = builds->one_library_per_cuda
                                ? version_cut(framework->cuda, 2)
                                : text_format("%s%s%s", version_cut(choice.build->cuda, 1),
                                              choice.build->cudnn ? " and cuDNN " : "",
                                              text_or(choice.build->cudnn, ""));
    return choice_advise(finding, exam, &choice,
                         text_format("Install %s %s, for CUDA %s like %s", title_of(odd),
                                     choice.version, built_for, framework_describe(framework)),
                         framework);
}
