#include "report/diagnose/fixes/build_change.h"

#include "report/base/version.h"
#include "report/knowledge/wheels.h"
#include "report/packages/metadata.h"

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
    struct change change = {package->site, .index = build_choice_index(choice),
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
