#include "report/diagnose/fixes/build_change.h"

#include "report/base/path.h"
#include "report/base/version.h"
#include "report/knowledge/releases.h"
#include "report/knowledge/wheels.h"
#include "report/packages/metadata.h"
#include "tracer/gpu/catalog.h"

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
        bool other_cuda = cuda && version_part(cuda, 0) != version_part(choice->build->cuda, 0);
        bool rival = builds_of_package(each->name) == choice->builds &&
                     (builds_of_package(name) ? !text_equal(each->name, name) : other_cuda);
        if (!each->conda_name &&
            (rival || (other_cuda && package_requirement(choice->package, each->name) &&
                       !stays_needed(each, choice->package))))
            texts_add_once(&change->remove, each->name);
    }
}

/* JAX comes as several packages of one release. Naming them lets them follow it. */
static void siblings_add(struct change *change, const struct python *python,
                         const struct build_choice *choice)
{
    EACH (each, python->packages)
        if (builds_of_package(each->name) == choice->builds &&
            !text_equal(each->name, build_choice_name(choice)) &&
            !texts_have(&change->remove, each->name) &&
            !package_meets(each, text_format("==%s", choice->release->version)))
            texts_add(&change->install, each->name);
}

static void companions_add(struct change *change, const struct examination *exam,
                           const struct build_choice *choice)
{
    const struct package *package = choice->package;
    text_list names = texts_split(choice->builds->companions, " ");
    EACH (name, names) {
        const struct package *saved = facts_package(exam->facts, *name, package);
        struct package requirer = {.name = *name};
        EACH (known, package->required_by)
            if (text_equal(known->name, *name))
                requirer.version = known->version;
        const char *version =
            build_companion(package, choice->release->version, *name, build_python(package));
        if (version && (saved || requirer.version))
            build_replace(change, saved ? saved : &requirer, text_format("%s==%s", *name, version));
    }
}

/* Left alone, an installer takes the newest of each wheel, which may have dropped the GPU. */
static void limits_add(struct change *change, const struct build_choice *choice, int64_t sm)
{
    text_list needs = texts_split(change->index ? NULL : choice->release->needs, " ");
    EACH (line, needs) {
        struct requirement need = metadata_requirement(*line);
        if (!text_equal(wheel_for_gpu(need.name, need.specifiers, sm), *line))
            texts_add(&change->install, text_format("%s%s", need.name, wheel_limit(need.name, sm)));
    }
}

/* For a build that does not look into NVIDIA's wheels by itself. */
static void libraries_add(struct change *change, const struct examination *exam,
                          const struct build_choice *choice, int64_t sm)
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
        const char *wanted = wheel_for_gpu(wheel, wheel_specifiers(soname, cuda), sm);
        const struct package *present = facts_package(exam->facts, wheel, choice->package);
        bool by_extra = text_has(build->package, "[");
        if (!by_extra &&
            !(present && package_meets(present, metadata_requirement(wanted).specifiers)))
            texts_add(&change->install, wanted);
        texts_add_once(
            &change->library_path,
            path_join(present ? present->site : choice->package->site, wheel_folder(soname, cuda)));
    }
}

struct change build_change(const struct examination *exam, const struct build_choice *choice)
{
    const struct package *package = choice->package;
    const char *name = build_choice_name(choice);
    const struct python *python = facts_python(exam->facts, package->site);
    int64_t sm = exam->gpu ? exam->gpu->sm : 0;
    struct change change = {package->site, .index = build_choice_index(choice),
                            .megabytes = choice->build->megabytes};
    if (python)
        leftovers_remove(&change, python, choice, name);

    /* Only an index tells apart two builds of one name and release. */
    bool twins = choice->builds->indexes || change.index || package_local_version(package);
    const struct package *own = facts_package(exam->facts, name, package);
    bool shared_files = own && own->rivals.count;
    build_replace(&change, twins || shared_files ? own : NULL,
                  text_format("%s==%s", build_requirement(choice->builds, choice->build),
                              choice->release->version));
    if (python)
        siblings_add(&change, python, choice);
    companions_add(&change, exam, choice);
    limits_add(&change, choice, sm);

    if (choice->builds->conda && package->conda_name) {
        texts_add(&change.conda, choice->builds->conda);
        texts_add(&change.conda, conda_cuda_requirement(choice->build->cuda, sm));
    }
    if (change_is_by_conda(exam, &change))
        return change;
    libraries_add(&change, exam, choice, sm);
    if (!change.index)
        change.hold = build_wheel_holders(exam, choice);
    /* Most of its size is NVIDIA's wheels, which those have brought already. */
    change.megabytes = change.hold.count ? 0 : change.megabytes;
    return change;
}
