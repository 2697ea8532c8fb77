#include "report/diagnose/rules/analysis/build_pins.h"

#include "report/base/pep440.h"
#include "report/base/version.h"
#include "report/knowledge/frameworks.h"
#include "report/knowledge/releases.h"
#include "report/knowledge/wheels.h"
#include "report/packages/metadata.h"

const char *build_python(const struct package *package)
{
    const char *folder = text_between(package->site, "/python3.", "/");
    return folder ? text_format("3.%d", version_part(folder, 0)) : NULL;
}

bool build_is_for_arm(const struct package *package)
{
    return text_has(package->tag, "aarch64");
}

const char *build_choice_name(const struct build_choice *choice)
{
    return metadata_requirement(build_requirement(choice->builds, choice->build)).name;
}

const char *build_choice_index(const struct build_choice *choice)
{
    bool on_pypi = text_equal(published_cuda(choice->release), choice->build->cuda) &&
                   !build_is_for_arm(choice->package);
    return on_pypi || !choice->build->index
               ? NULL
               : text_replace(choice->build->index, "{version}", choice->release->version);
}

bool builds_is_companion(const struct package *framework, const char *name)
{
    const struct package_builds *builds = builds_of_package(framework->name);
    return builds && text_has_word(builds->companions, name);
}

/* The installed release, if its own requirement allows that release of the framework. */
static const char *companion_kept(const struct package *framework, const char *version,
                                  const char *name)
{
    EACH (requirer, framework->required_by)
        if (text_equal(requirer->name, name) && requirer->specifiers && requirer->version &&
            !pep440_is_prerelease(requirer->version) &&
            version_satisfies(version, requirer->specifiers))
            return pep440_public(requirer->version);
    return NULL;
}

/* One that names the framework's release goes before one that accepts all later ones too. */
static const char *companion_published(const char *framework, const char *version, const char *name,
                                       const char *python)
{
    const char *accepting = NULL;
    published_list releases = published_releases(name);
    EACH (release, releases) {
        const char *need = published_need(*release, framework);
        if (!need || !version_satisfies(version, need) ||
            (python && !version_within(python, (*release)->pythons)))
            continue;
        if (text_has(need, "==") || text_has(need, "<"))
            return (*release)->version;
        accepting = text_or(accepting, (*release)->version);
    }
    return accepting;
}

const char *build_companion(const struct package *framework, const char *version, const char *name,
                            const char *python)
{
    if (!builds_is_companion(framework, name) || !published_find(framework->name, version))
        return NULL;
    return text_or(companion_kept(framework, version, name),
                   companion_published(framework->name, version, name, python));
}

static bool moves_with(const struct build_choice *choice, const char *name)
{
    const struct package *package = choice->package;
    return builds_of_package(name) == choice->builds ||
           text_equal(name, build_choice_name(choice)) ||
           build_companion(package, choice->release->version, name, build_python(package));
}

static const char *pin_describe(const struct dependency *requirer, const struct package *required)
{
    return text_format("%s %s asks for %s%s", requirer->name, text_or(requirer->version, ""),
                       required->name, text_or(requirer->specifiers, ""));
}

static bool holds_now(const struct dependency *requirer, const struct package *required)
{
    return !requirer->extra && package_meets(required, requirer->specifiers);
}

const char *build_broken_pin(const struct examination *exam, const struct build_choice *choice)
{
    const struct package *moved[] = {
        choice->package, facts_package(exam->facts, build_choice_name(choice), choice->package)};
    for (size_t i = 0; i < COUNT(moved) && moved[i]; i++)
        EACH (requirer, moved[i]->required_by)
            if (!requirer->extra && !moves_with(choice, requirer->name) &&
                !version_satisfies(choice->release->version, requirer->specifiers))
                return pin_describe(requirer, moved[i]);
    return NULL;
}

/* A framework that the driver cannot run has to change too, so its pins do not count. */
static bool stays(const struct examination *exam, const struct build_choice *choice,
                  const char *name)
{
    const struct package *package = facts_package(exam->facts, name, choice->package);
    return !moves_with(choice, name) &&
           (!package || !package->cuda ||
            release_runs_on(package->cuda, exam->driver.version, exam->driver.cuda));
}

/* NVIDIA's wheels also require each other. Those pins go with the package that asked for them. */
static const char *wheel_pin(const struct examination *exam, const struct build_choice *choice,
                             const struct package *wheel, struct requirement need)
{
    bool overwritten = wheels_share_files(wheel->name, need.name);
    if (overwritten || text_equal(wheel->name, need.name))
        EACH (requirer, wheel->required_by)
            if (holds_now(requirer, wheel) && !wheel_holds_gpu_tools(requirer->name) &&
                stays(exam, choice, requirer->name) &&
                (overwritten || !version_ranges_meet(need.specifiers, requirer->specifiers)))
                return pin_describe(requirer, wheel);
    return NULL;
}

const char *build_broken_wheel(const struct examination *exam, const struct build_choice *choice)
{
    const struct python *python = facts_python(exam->facts, choice->package->site);
    if (!python || choice->package->conda_name || build_choice_index(choice))
        return NULL;
    const char *broken = NULL;
    text_list needs = texts_split(choice->release->needs, " ");
    EACH (line, needs) {
        struct requirement need = metadata_requirement(*line);
        if (wheel_holds_gpu_tools(need.name))
            EACH (wheel, python->packages)
                broken = broken ? broken : wheel_pin(exam, choice, wheel, need);
    }
    return broken;
}

text_list build_wheel_holders(const struct examination *exam, const struct build_choice *choice)
{
    const struct python *python = facts_python(exam->facts, choice->package->site);
    text_list holders = {0};
    if (python)
        EACH (wheel, python->packages)
            EACH (requirer, wheel->required_by)
                if (wheel_holds_gpu_tools(wheel->name) && holds_now(requirer, wheel) &&
                    framework_of_package(requirer->name) && stays(exam, choice, requirer->name))
                    texts_add_once(&holders, requirer->name);
    return holders;
}
