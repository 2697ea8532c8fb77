#include "report/diagnose/fixes/install.h"

#include "report/base/path.h"
#include "report/diagnose/fixes/builds.h"
#include "report/diagnose/fixes/paste.h"
#include "report/packages/frameworks.h"

bool install_again(struct finding *finding, const struct examination *exam, const struct copy *copy)
{
    if (!copy || !copy->package || (copy->origin != ORIGIN_WHEEL && copy->origin != ORIGIN_CONDA))
        return false;
    struct change change = {.near = copy->real};
    texts_add(&change.reinstall, copy->package);
    return change_advise(finding, exam, text_format("Install %s again", copy->package), &change);
}

void install_newer_framework(struct finding *finding, const struct examination *exam,
                             const struct package *framework, const char *least_cuda)
{
    if (framework && builds_advise_for_machine(finding, exam, framework))
        return;
    const char *summary = text_format(
        "Move to a build of %s for CUDA %s or newer",
        framework ? framework_of_package(framework->name)->title : "the program", least_cuda);
    struct change change = {framework ? framework->site : NULL, .upgrade = true};
    texts_add_once(&change.install, framework ? framework->name : NULL);
    if (!change_advise(finding, exam, summary, &change))
        fix_add(finding, text_format("%s.", summary));
}

void install_newer_runtime(struct finding *finding, const struct examination *exam,
                           const struct problem *problem)
{
    const struct missing_symbol *missing = &problem->missing;
    struct change newer = {missing->needer, .conda = texts_split("libstdcxx-ng", " ")};
    step_list steps = text_starts(path_base(missing->provider), "libstdc++")
                          ? change_steps(exam, &newer)
                          : (step_list){0};
    if (steps.count || !missing->definers.count)
        fix_add(finding, text_format("Install a newer %s%s", path_base(problem->name),
                                     steps.count ? ":" : ", or an older build of what needs it."))
            ->steps = steps;
}
