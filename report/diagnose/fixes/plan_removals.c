#include "report/diagnose/fixes/plan_removals.h"

#include "report/packages/metadata.h"

/* A package that needs this one, and stays. */
static const char *lasting_requirer(const struct plan *plan, const struct package *package)
{
    if (package)
        EACH (requirer, package->required_by)
            if (plan_keeps(plan, requirer))
                return requirer->name;
    return NULL;
}

static struct step step_for(enum step_kind kind, const struct package *package, const char *name)
{
    struct step step = {kind, .by_conda = package_is_condas(package)};
    texts_add(&step.packages, step.by_conda ? text_or(package->conda_name, name) : name);
    return step;
}

/* An extra is installed only when it is asked for, so it can stay as the project made it. */
static void declarations_remove(struct plan *plan, const struct package *package, const char *name)
{
    struct step blank = step_for(STEP_REMOVE, package, name);
    declaration_list declarations =
        plan_declarations(plan, metadata_normal_name(blank.packages.items[0]));
    EACH (declaration, declarations) {
        struct step step = blank;
        *LIST_ADD(step.sections) = declaration->section;
        if (declaration->section.kind != SECTION_EXTRA)
            plan_add(plan, step);
        else if (!requirement_among(&plan->change->install, name))
            plan_remark(plan, "The project's extra %s asks for %s, so do not install that extra",
                        declaration->section.name, name);
    }
}

/* False if the package has to stay. */
static bool project_tell(struct plan *plan, const struct package *package, const char *name)
{
    const struct installer *installer = plan->installer;
    bool returns = requirement_among(&plan->change->install, name);
    const char *requirer = returns ? NULL : lasting_requirer(plan, package);
    if (!requirer) {
        /* With the package goes its source, which a new index would replace in any case. */
        if (!returns || !plan->change->index)
            declarations_remove(plan, package, name);
    } else if (installer->exclude) {
        plan_add(plan, step_for(STEP_EXCLUDE, package, name));
        plan_remark(plan, "The project is told to do without %s, which %s asks for", name,
                    requirer);
    } else if (installer->sync && plan->change->reinstall.count) {
        /* If it went, the next sync would put it back over the one that is to win. */
        plan_remark(plan,
                    "%s stays, since %s asks for it, so a new environment may have the fault again",
                    name, requirer);
        return false;
    } else {
        plan_remark(plan, "%s asks for %s, so %s brings it back", requirer, name,
                    text_or(installer->sync, "installing that again"));
    }
    /* A tool that cannot uninstall drops by itself what nothing asks for. */
    return requirer || !installer->sync || plan_verbs(plan, package_is_condas(package))->uninstall;
}

/* Another build of the same release goes over the installed one before anything is uninstalled, so
 * that a download which fails leaves the environment as it was. */
static bool twin_replace(struct plan *plan, const char *name)
{
    const struct package *package = plan_installed(plan, name);
    const char *twin = requirement_among(&plan->change->install, name);
    if (!twin || plan->installer->sync || (package && package->rivals.count) ||
        package_is_condas(package) || !text_starts(metadata_requirement(twin).specifiers, "=="))
        return false;
    plan_add(plan, (struct step){STEP_REINSTALL, .packages = {&twin, 1, 1},
                                 .index = plan->change->index});
    return true;
}

void plan_removals(struct plan *plan)
{
    text_list leaving = {0};
    EACH (name, plan->change->remove)
        if (!twin_replace(plan, *name) && project_tell(plan, plan_installed(plan, *name), *name))
            texts_add(&leaving, *name);
    bool excludes = false;
    EACH (step, plan->steps)
        excludes |= step->kind == STEP_EXCLUDE;
    if (excludes)
        plan_add(plan, (struct step){.kind = STEP_SETTLE});
    EACH (name, leaving)
        plan_add(plan, step_for(STEP_UNINSTALL, plan_installed(plan, *name), *name));
}
