#include "report/diagnose/fixes/plan_python_path.h"

#include "report/base/path.h"
#include "report/diagnose/rules/wording/wording.h"

static text_list entries_of(const struct plan *plan)
{
    return texts_split(process_variable(plan->exam->process, "PYTHONPATH"), ":");
}

static const char *folder_of(const struct plan *plan, const char *entry)
{
    return path_tidy(path_join(text_or(plan->exam->process->environment->cwd, "/"), entry));
}

bool plan_is_from_python_path(const struct plan *plan, const struct package *package)
{
    if (!package || !plan->python || package->route != ROUTE_INDEX ||
        path_within(package->site, plan->python->prefix))
        return false;
    text_list entries = entries_of(plan);
    EACH (entry, entries)
        if (text_equal(folder_of(plan, *entry), package->site))
            return true;
    return false;
}

void plan_python_path(struct plan *plan)
{
    text_list changed = texts_joined(plan->change->install, plan->change->reinstall), sites = {0};
    EACH (requirement, changed) {
        const struct package *package = plan_installed(plan, *requirement);
        if (plan_is_from_python_path(plan, package) && texts_add_once(&sites, package->site))
            plan_remark(plan,
                        "It takes %s off PYTHONPATH, since the %s there would still come first",
                        wording_path(plan->exam->process, package->site), package->name);
    }
    if (!sites.count)
        return;
    text_list entries = entries_of(plan), kept = {0};
    EACH (entry, entries)
        if (!texts_have(&sites, folder_of(plan, *entry)))
            texts_add(&kept, *entry);
    /* It comes first, since pip would take what it finds there for installed. */
    step_list steps = {0};
    *LIST_ADD(steps) = step_set("PYTHONPATH", kept.count ? texts_join(&kept, ":") : NULL);
    EACH (step, plan->steps)
        *LIST_ADD(steps) = *step;
    plan->steps = steps;
}
