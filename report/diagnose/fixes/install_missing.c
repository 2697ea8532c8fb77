/* Chooses the release and the packages that supply missing libraries. */
#include "report/diagnose/fixes/install.h"

#include <string.h>

#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/fixes/builds.h"
#include "report/diagnose/fixes/paste.h"
#include "report/diagnose/fixes/plan.h"
#include "report/diagnose/fixes/run_fix.h"
#include "report/diagnose/rules/analysis/replacement.h"
#include "report/diagnose/rules/base/owners.h"
#include "report/knowledge/gpus.h"
#include "report/knowledge/wheels.h"
#include "report/packages/frameworks.h"
#include "report/packages/metadata.h"
#include "tracer/gpu/catalog.h"

/* A framework's own requirement goes first. NULL if no wheel has the library. */
static const char *wheel_for(const char *soname, int cuda, const struct package *framework,
                             int64_t sm)
{
    const char *name = wheel_name(soname, cuda);
    if (name && framework)
        EACH (line, framework->requirements)
            if (text_equal(metadata_requirement(*line).name, name))
                return wheel_for_gpu(name, metadata_requirement(*line).specifiers, sm);
    return name ? wheel_for_gpu(name, wheel_specifiers(soname, cuda), sm) : NULL;
}

/* A toolkit serves a GPU if it builds for some GPU of the same major generation. */
static bool gpu_objects(struct finding *finding, const struct examination *exam,
                        const struct package *framework, struct release_range wanted)
{
    const struct gpu_generation *own =
        exam->gpu ? gpu_generation_find((unsigned)exam->gpu->sm) : NULL;
    if (!own || !wanted.first)
        return false;
    const struct gpu_generation *oldest_kin = gpu_generation_find(own->sm / 10 * 10);
    const char *gpu = gpu_describe(own->sm, exam->gpu->name);
    if (version_compare(wanted.last, (oldest_kin ? oldest_kin : own)->first_toolkit) < 0) {
        finding_say(finding, "",
                    "Installing CUDA %s would not cure it: your GPU, %s, came later, and every "
                    "library would be compiled for it at the start.",
                    wanted.last, gpu);
        install_newer_framework(finding, exam, framework, own->first_toolkit);
        return true;
    }
    if (own->last_toolkit && version_compare(wanted.first, own->last_toolkit) > 0) {
        finding_say(finding, "", "CUDA %s no longer supports your GPU, %s.", wanted.first, gpu);
        if (!framework || !builds_advise_for_machine(finding, exam, framework))
            fix_add(finding,
                    text_format("Move to a build for CUDA %s or older.", own->last_toolkit));
        return true;
    }
    return false;
}

static void driver_remark(struct finding *finding, const struct examination *exam,
                          const char *release)
{
    const char *least = release_least_driver(release), *own = exam->driver.version;
    if (!least || !own)
        return;
    if (version_compare(own, least) >= 0)
        finding_say(finding, "", "Your driver (%s) runs CUDA %s and needs no change.", own,
                    release);
    else
        finding_say(finding, "", "CUDA %s also needs driver %s or newer; yours is %s.", release,
                    least, own);
}

/* What supplies the libraries. `wheel_of_each` has one for each problem, or NULL. */
struct supply {
    const problem_selection *problems;
    const char *release;
    int cuda;
    text_list wheel_of_each, wheels, packages;
};

/* A folder of their own needs no root and disturbs nothing. */
static void advise_apart(struct finding *finding, const struct examination *exam,
                         const struct supply *supply)
{
    const char *folder = text_format("~/cuda-%s", text_or(supply->release, "libraries"));
    bool wheels = supply->wheels.count;
    struct step install =
        step_run(wheels ? "python3 -m pip install --target" : "conda create -y -p");
    texts_add(&install.words, folder);
    if (!wheels) {
        texts_add(&install.words, "-c");
        texts_add(&install.words, "conda-forge");
    }
    const text_list *packages = wheels ? &supply->wheels : &supply->packages;
    EACH (package, *packages)
        texts_add(&install.words, *package);
    text_list folders = {0};
    bool fix_works = true;
    EACH (problem, *supply->problems) {
        fix_works &= run_fix_would_work(exam, *problem, NULL);
        if (library_package((*problem)->name))
            texts_add_once(&folders, text_format("%s/%s", folder,
                                                 supply->wheels.count
                                                     ? wheel_folder((*problem)->name, supply->cuda)
                                                     : "lib"));
    }
    struct fix *fix =
        fix_add(finding, text_format("Install what it needs in a folder of its own, and %s:",
                                     fix_works ? "run from there" : "put that on the path"));
    *LIST_ADD(fix->steps) = install;
    *LIST_ADD(fix->steps) =
        fix_works ? run_fix_step(exam, folder) : step_prepend("LD_LIBRARY_PATH", folders, NULL);
    EACH (step, fix->steps)
        step->in_home = true;
}

static void advise_without_package(struct finding *finding, const struct examination *exam,
                                   const struct problem *problem, const char *release)
{
    const struct library *library = catalog_find(problem->name);
    const struct package *framework = exam_framework(exam, problem);
    const char *advice = text_format("Install the package that provides %s.", problem->name);
    if (library && library->family == FAMILY_DRIVER) {
        advice = "It is a part of NVIDIA's driver: install that whole. A container gets all parts "
                 "with NVIDIA_DRIVER_CAPABILITIES=compute,utility.";
    } else if (strchr(problem->name, '/')) {
        advice =
            "The program asks for that very path. Correct the setting that names it, or put the "
            "file there.";
    } else {
        if (library && library->family <= FAMILY_CUDNN && release) {
            if (framework)
                builds_advise_for_machine(finding, exam, framework);
            advice = text_format(
                "Upgrade to a build for a newer CUDA: no pip or conda package has this one. CUDA "
                "%s itself is in NVIDIA's archive, at developer.nvidia.com/cuda-toolkit-archive.",
                release);
        }
        advice = text_format("%s If you have it already, %s", advice,
                             run_fix_would_work(exam, problem, NULL)
                                 ? "name its folder: cudatrace run --fix --search FOLDER"
                                 : "put its folder on LD_LIBRARY_PATH.");
    }
    fix_add(finding, advice);
}

/* pip would call the wheel installed and do nothing, though the library's file is gone. */
static const struct package *hollow_package(const struct examination *exam,
                                            const struct python *python, const char *wheel,
                                            const char *name)
{
    struct requirement wanted = metadata_requirement(wheel);
    EACH (copy, exam->facts->copies)
        if (text_equal(copy->package, wanted.name) && library_same_stem(copy->path, name) &&
            texts_have(&python->sites, copy->installation))
            return NULL;
    EACH (package, python->packages)
        if (text_equal(package->name, wanted.name) &&
            version_satisfies(package->version, wanted.specifiers))
            return package;
    return NULL;
}

/* A wheel's library is found by a folder that is built into the asker, or by its preloading. */
static bool would_find(const struct examination *exam, const struct problem *problem,
                       const char *folder)
{
    const struct package *package = exam_framework(exam, problem);
    const struct framework *framework = package ? framework_of_package(package->name) : NULL;
    if (problem->lookup)
        EACH (place, problem->lookup->places)
            if (place->folder && text_equal(path_tidy(place->folder), folder))
                return true;
    return problem->kind == PROBLEM_SYMBOL ||
           (framework && framework->finds_wheels &&
            version_within(package->version, framework->finds_wheels));
}

static void wheels_add(struct change *change, struct finding *finding,
                       const struct examination *exam, const struct supply *supply)
{
    const struct python *python = facts_python(exam->facts, change->near);
    const struct package *asker = exam_asker(exam, supply->problems->items[0]);
    const char *site = asker && texts_have(&python->sites, asker->site) ? asker->site
                       : python->sites.count                            ? python->sites.items[0]
                                                                        : NULL;
    for (size_t i = 0; i < supply->problems->count; i++) {
        const struct problem *problem = supply->problems->items[i];
        const char *wheel = supply->wheel_of_each.items[i];
        const struct package *package =
            wheel ? hollow_package(exam, python, wheel, problem->name) : NULL;
        if (texts_add_once(package ? &change->reinstall : &change->install,
                           package ? package->name : wheel))
            change->megabytes += library_package(problem->name)->megabytes;
        const char *folder =
            wheel && site ? path_join(site, wheel_folder(problem->name, supply->cuda)) : NULL;
        if (folder && !would_find(exam, problem, folder))
            texts_add_once(&change->library_path, folder);
    }
    if (change->reinstall.count)
        finding_say(finding, "",
                    "The environment lists %s, but the files are gone. Uninstalling a wheel for "
                    "another CUDA can do that.",
                    texts_join_prose(&change->reinstall));
    change->upgrade = supply->problems->items[0]->kind == PROBLEM_SYMBOL;
}

/* The installed wheels that this one would write over. */
static package_selection overwritten_by(const struct python *python, const char *wheel)
{
    package_selection packages = {0};
    EACH (package, python->packages)
        if (wheels_share_files(package->name, metadata_requirement(wheel).name))
            *LIST_ADD(packages) = package;
    return packages;
}

/* A framework that was installed without its requirements lacks more than the libraries that failed
 * first. Named in the command, it has the installer bring them all, and the wheels of an earlier
 * CUDA that they would write over go first. A project's tool does all that by itself. */
static void requirements_complete(struct change *change, const struct examination *exam,
                                  const struct package *framework)
{
    struct plan plan = plan_start(exam, change);
    if (!framework || framework->route != ROUTE_INDEX || package_is_condas(framework) ||
        plan.installer->sync || !change->install.count)
        return;
    bool lacks_more = false;
    text_list leftovers = {0};
    EACH (need, framework->requires) {
        if (need->version || need->extra)
            continue;
        if (text_has(need->specifiers, "+")) /* the usual index has no such build */
            return;
        lacks_more |=
            wheel_holds_gpu_tools(need->name) && !requirement_among(&change->install, need->name);
        package_selection rivals = overwritten_by(plan.python, need->name);
        EACH (rival, rivals) {
            if ((*rival)->required_by.count)
                return;
            texts_add_once(&leftovers, (*rival)->name);
        }
    }
    if (!lacks_more)
        return;
    texts_add(&change->hold, framework->name);
    change->remove = leftovers;
    change->megabytes = 0;
}

/* Whether a wheel would replace, or write over, one that another package needs. */
static bool would_harm(const struct examination *exam, const struct change *change,
                       const struct supply *supply)
{
    const struct python *python = facts_python(exam->facts, change->near);
    EACH (wheel, supply->wheels) {
        package_selection rivals = overwritten_by(python, *wheel);
        EACH (rival, rivals)
            if ((*rival)->required_by.count)
                return true;
    }
    return !change->upgrade && change_broken_pins(exam, change).count;
}

static const char *summary_of(const struct examination *exam, const struct change *change,
                              const struct supply *supply)
{
    const struct python *python = facts_python(exam->facts, change->near);
    const char *summary = change->library_path.count
                              ? "Install what it needs, and put that on the library path"
                              : "Install what it needs";
    if (change->hold.count)
        summary = text_format("%s, with the other requirements that %s lacks. The download may be "
                              "large",
                              summary, change->hold.items[0]);
    if (change->remove.count)
        summary = text_format("%s. It first removes %s, which nothing requires and which the new "
                              "wheels would write over",
                              summary, texts_join_prose(&change->remove));
    if (python && supply->release)
        EACH (other, python->packages)
            if (other->cuda && version_part(other->cuda, 0) != supply->cuda)
                return text_format(
                    "%s. That adds CUDA %d beside the CUDA %d of %s, which may load it too",
                    summary, supply->cuda, version_part(other->cuda, 0), framework_describe(other));
    return summary;
}

/* Of several major releases that share a soname, the newest that the driver is likely to run. */
static struct supply supply_find(const struct examination *exam, const problem_selection *problems,
                                 struct release_range wanted)
{
    const struct package *framework = exam_framework(exam, problems->items[0]);
    int usual = exam->driver.cuda && version_part(exam->driver.cuda, 0) < RELEASE_USUAL
                    ? version_part(exam->driver.cuda, 0)
                    : RELEASE_USUAL;
    struct supply supply = {problems, .release = release_name(wanted)};
    if (!supply.release && wanted.first)
        supply.release = release_within(text_format("%d", usual), wanted)
                             ? text_format("%d", usual)
                             : version_cut(wanted.last, 1);
    supply.cuda = supply.release ? version_part(supply.release, 0) : usual;
    int64_t sm = exam->gpu ? exam->gpu->sm : 0;
    bool wheels_lack_some = false;
    EACH (problem, *problems) {
        const char *wheel = *LIST_ADD(supply.wheel_of_each) =
            wheel_for((*problem)->name, supply.cuda, framework, sm);
        texts_add_once(&supply.wheels, wheel);
        wheels_lack_some |=
            conda_packages_add(&supply.packages, (*problem)->name, supply.release, sm) && !wheel;
    }
    supply.wheels.count = wheels_lack_some ? 0 : supply.wheels.count;
    return supply;
}

void install_advise(struct finding *finding, const struct examination *exam,
                    const problem_selection *problems)
{
    const struct problem *first = problems->items[0];
    struct release_range wanted = replacement_wanted_release(exam, first);
    if (gpu_objects(finding, exam, exam_framework(exam, first), wanted))
        return;
    struct supply supply = supply_find(exam, problems, wanted);
    driver_remark(finding, exam, supply.release);
    const struct package *asker = exam_asker(exam, first);
    if (asker && supply.release &&
        !release_runs_on(supply.release, exam->driver.version, exam->driver.cuda) &&
        builds_advise_for_machine(finding, exam, asker))
        return;

    const struct python *python = facts_python(exam->facts, first->requester);
    struct change change = {first->requester, .conda = supply.packages};
    if (python && supply.wheels.count)
        wheels_add(&change, finding, exam, &supply);
    if (change.reinstall.count && !change.install.count)
        change.conda.count = 0;
    bool by_conda = change_is_by_conda(exam, &change);
    if (by_conda)
        change.library_path.count = 0;
    else if (python && !change.upgrade)
        requirements_complete(&change, exam, exam_framework(exam, first));
    bool harmful = python && !by_conda && supply.wheels.count && would_harm(exam, &change, &supply);
    if (harmful)
        finding_say(finding, "",
                    "In this environment its wheel would replace one that another package needs.");
    else if (change_advise(finding, exam, summary_of(exam, &change, &supply), &change))
        return;
    if (supply.wheels.count || supply.packages.count)
        advise_apart(finding, exam, &supply);
    else
        advise_without_package(finding, exam, first, supply.release);
}
