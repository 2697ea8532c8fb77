/* Advises the build of a package that suits the framework beside it. */
#include "report/diagnose/fixes/builds.h"

#include "report/base/pep440.h"
#include "report/base/version.h"
#include "report/diagnose/fixes/build_advice.h"
#include "report/diagnose/fixes/paste.h"
#include "report/diagnose/rules/wording/packages.h"
#include "report/packages/frameworks.h"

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
    texts_add(&change.install, in_folder
                                   ? odd->source
                                   : text_format("%s==%s", odd->name, pep440_public(odd->version)));
    if (builds && builds->for_building)
        *LIST_ADD(change.for_building) = (struct setting){builds->for_building, "TRUE"};
    if ((!builds && !in_folder && odd->route != ROUTE_INDEX) ||
        !change_advise(finding, exam, summary, &change))
        fix_add(finding, text_format("%s.", summary));
    if (!builds && odd->route == ROUTE_INDEX)
        fix_add_trial(finding, exam,
                      "If its index has no source of it, find a release that works, by trying them "
                      "in a copy, and install it:");
    return true;
}

/* A requirement for it, or NULL. conda's PyTorch 2.5.1 may call itself 2.5.1.post108. */
static const char *companion_of(const struct package *framework, const char *name)
{
    const char *release =
        framework->conda_name ? version_cut(framework->version, 3) : framework->version;
    const char *version = build_companion(framework, release, name, build_python(framework));
    return version ? text_format("%s==%s", name, version) : NULL;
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
            !package_meets(framework, other->specifiers) &&
            builds_is_companion(framework, other->name))
            texts_add(&change.install, text_or(companion_of(framework, other->name), other->name));
    texts_add(&change.hold, framework->name);
    const char *own = framework_describe(framework);
    /* With no pin to go by, an installer takes the newest release, whatever that was built for. */
    const struct dependency *pin = package_requirement(odd, framework->name);
    if (!known && odd->route == ROUTE_INDEX && !odd->conda_name &&
        !(pin && text_starts(pin->specifiers, "==")))
        fix_add_trial(finding, exam,
                      text_format("Find the release of %s that works with %s, by trying them in a "
                                  "copy, and install it:",
                                  odd->name, own));
    return change_advise(finding, exam,
                         known && !change_is_by_conda(exam, &change)
                             ? text_format("Install %s %s, which is built for %s", odd->name,
                                           text_between(known, "==", " "), own)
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
    if (!builds || !framework->cuda)
        return advise_release(finding, exam, odd, framework);

    struct demands demands = {.python = build_python(odd), .framework = framework, .pins = exam};
    struct build_choice choice = build_choose(odd, &demands);
    if (!choice.build && pin && !package_meets(framework, pin->specifiers))
        return advise_release(finding, exam, odd, framework);
    if (!choice.build || (build_is_installed(&choice) && !choice.build->libraries))
        return false;
    const char *built_for = builds->one_library_per_cuda
                                ? version_cut(framework->cuda, 2)
                                : text_format("%s%s%s", version_cut(choice.build->cuda, 1),
                                              choice.build->cudnn ? " and cuDNN " : "",
                                              text_or(choice.build->cudnn, ""));
    return build_advise(finding, exam, &choice, &demands,
                        text_format("Install %s %s, for CUDA %s like %s", wording_package_name(odd),
                                    choice.release->version, built_for,
                                    framework_describe(framework)));
}
