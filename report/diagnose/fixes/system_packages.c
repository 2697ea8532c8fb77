#include "report/diagnose/fixes/system_packages.h"

#include "report/diagnose/fixes/change.h"
#include "report/diagnose/fixes/paste.h"
#include "report/diagnose/rules/wording/wording.h"

step_list system_packages_steps(enum distribution distribution, const char *packages)
{
    step_list steps = {0};
    text_list commands = distribution_install_commands(distribution, packages);
    EACH (command, commands)
        *LIST_ADD(steps) = step_run_as_root(*command);
    return steps;
}

void system_packages_advise(struct finding *finding, const struct examination *exam,
                            const problem_selection *problems, const char *release)
{
    enum distribution distribution = distribution_find(&exam->facts->system.distribution);
    struct change change = {.near = problems->items[0]->requester};
    text_list packages = {0};
    bool distribution_has_all = distribution != DISTRIBUTION_COUNT && !release,
         conda_has_all = true;
    EACH (problem, *problems) {
        const struct system_library *library = system_library_find((*problem)->name);
        distribution_has_all = distribution_has_all && library->packages[distribution];
        conda_has_all &= library->conda != NULL;
        if (distribution_has_all)
            texts_add_once(&packages, library->packages[distribution]);
        text_list names = texts_split(library->conda, " ");
        EACH (name, names)
            texts_add_once(&change.conda, release ? text_format("%s=%s", *name, release) : *name);
    }

    if (conda_has_all)
        change_advise(finding, exam, "Install it into this environment", &change);
    if (distribution_has_all) {
        const char *summary = finding->fixes.count ? "Or install the system's package:"
                                                   : "Install the system's package:";
        fix_add(finding, summary)->steps =
            system_packages_steps(distribution, texts_join(&packages, " "));
    }
    if (!finding->fixes.count)
        fix_add(finding,
                text_format("Install %s%s%s, or on a cluster load its module.%s",
                            wording_products(problems), release ? " " : "", text_or(release, ""),
                            conda_has_all ? text_format(" conda-forge has it, as %s.",
                                                        texts_join_prose(&change.conda))
                                          : ""));
}
