#include "report/diagnose/fixes/build_advice.h"

#include "report/base/version.h"
#include "report/diagnose/fixes/paste.h"
#include "report/diagnose/rules/wording/packages.h"
#include "report/knowledge/frameworks.h"

const char *build_describe(const struct examination *exam, const struct build_choice *choice)
{
    struct change change = build_change(exam, choice);
    if (change_is_by_conda(exam, &change))
        return text_format("%s for CUDA %s", wording_package_name(choice->package),
                           version_cut(choice->build->cuda, 1));
    return text_format("%s %s for CUDA %s", wording_package_name(choice->package),
                       choice->release->version, choice->build->cuda);
}

/* The packages that are compiled against the framework, and come from somewhere else. */
struct followers {
    step_list steps;
    text_list moved, stranded;
};

/* It is to keep its release, in a build for the framework's new CUDA. */
static step_list follower_steps(const struct examination *exam, const struct package *follower,
                                const struct build_choice *choice, struct demands demands)
{
    demands.framework = &(struct package){choice->package->name, choice->release->version,
                                          .cuda = choice->build->cuda};
    demands.same_release = true;
    struct build_choice own = build_choose(follower, &demands);
    if (!own.build)
        return (step_list){0};
    struct change change = build_change(exam, &own);
    step_list steps = change_steps(exam, &change);
    /* By then the framework is no longer the build that the trace shows. */
    EACH (step, steps)
        EACH (held, step->held)
            if (text_starts(*held, text_format("%s==", choice->package->name)))
                *held = text_format("%s==%s", choice->package->name, choice->release->version);
    return steps;
}

static struct followers followers_find(const struct examination *exam,
                                       const struct build_choice *choice,
                                       const struct demands *demands)
{
    const struct package *package = choice->package;
    struct followers followers = {0};
    bool other_cuda =
        package->cuda && version_part(package->cuda, 0) != version_part(choice->build->cuda, 0);
    EACH (requirer, package->required_by) {
        const struct package_builds *builds = builds_of_package(requirer->name);
        const struct package *follower = facts_package(exam->facts, requirer->name, package);
        if (requirer->extra || !builds || builds == choice->builds ||
            builds->one_library_per_cuda ||
            !(other_cuda || (builds->from_source && !build_keeps_release(choice))))
            continue;
        step_list steps =
            follower ? follower_steps(exam, follower, choice, *demands) : (step_list){0};
        texts_add(steps.count ? &followers.moved : &followers.stranded, requirer->name);
        EACH (step, steps)
            *LIST_ADD(followers.steps) = *step;
    }
    return followers;
}

/* Says why it is not the installed release, where that has a build that suits. */
static const char *with_reason(const char *summary, const struct examination *exam,
                               const struct build_choice *choice, struct demands demands)
{
    demands.same_release = true;
    struct build_choice own = build_choose(choice->package, &demands);
    const char *pin = own.build && !build_keeps_release(choice)
                          ? text_or(build_broken_wheel(exam, &own), build_broken_pin(exam, &own))
                          : NULL;
    return pin ? text_format("%s. Release %s would not do here, since %s", summary,
                             own.release->version, pin)
               : summary;
}

static const char *with_remarks(const char *summary, const struct build_choice *choice,
                                const struct change *change, const struct followers *followers)
{
    const struct framework *known = framework_of_package(choice->package->name);
    if (followers->moved.count)
        summary = text_format("%s. The build of %s changes with it", summary,
                              texts_join_prose(&followers->moved));
    if (followers->stranded.count)
        summary = text_format("%s. After that, %s must be built again for it", summary,
                              texts_join_prose(&followers->stranded));
    if (change->library_path.count && known && known->preloader)
        summary = text_format("%s. A call of %s in the program can take the place of the export",
                              summary, known->preloader);
    return summary;
}

bool build_advise(struct finding *finding, const struct examination *exam,
                  const struct build_choice *choice, const struct demands *demands,
                  const char *summary)
{
    const char *pin = build_broken_wheel(exam, choice);
    if (pin)
        return fix_add(
            finding, text_format("Give %s an environment of its own, and install %s==%s there. No "
                                 "build that suits keeps every pin of this one, where %s.",
                                 wording_package_name(choice->package),
                                 build_requirement(choice->builds, choice->build),
                                 choice->release->version, pin));
    struct change change = build_change(exam, choice);
    struct followers followers = change_is_by_conda(exam, &change)
                                     ? (struct followers){0}
                                     : followers_find(exam, choice, demands);
    summary =
        with_remarks(with_reason(summary, exam, choice, *demands), choice, &change, &followers);
    if (demands->framework) {
        texts_add_once(&change.hold, demands->framework->name);
        change.megabytes = 0;
    }
    struct fix *fix = change_advise(finding, exam, summary, &change);
    if (fix) {
        fix->partial |= followers.stranded.count > 0;
        EACH (step, followers.steps)
            *LIST_ADD(fix->steps) = *step;
    }
    return fix;
}
