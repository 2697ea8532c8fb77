#include "report/diagnose/fixes/plan_reinstalls.h"

#include "report/diagnose/fixes/plan_python_path.h"
#include "report/knowledge/frameworks.h"
#include "report/packages/python.h"

static bool needs_framework(const struct package *package)
{
    EACH (need, package->requires)
        if (framework_of_package(need->name))
            return true;
    return false;
}

static bool section_is_installed(const struct python *python, struct section section)
{
    EACH (each, python->declarations)
        if (each->section.kind == section.kind && text_equal(each->section.name, section.name) &&
            !each->installed && !each->marker)
            return false;
    return section.name;
}

/* Those that lead to the package: its own, or else any that the user has installed. */
static section_list sections_of(const struct plan *plan, const struct package *package)
{
    declaration_list own = plan_declarations(plan, package->name);
    section_list sections = {0};
    if (own.count)
        *LIST_ADD(sections) = own.items[0].section;
    text_list seen = {0};
    EACH (each, plan->python->declarations)
        if (!own.count &&
            texts_add_once(
                &seen, text_format("%d %s", each->section.kind, text_or(each->section.name, ""))) &&
            section_is_installed(plan->python, each->section))
            *LIST_ADD(sections) = each->section;
    return sections;
}

/* Whether it may have come from an index that only the project knows. */
static bool has_own_source(const struct plan *plan, const struct package *package)
{
    const char *signature = plan->installer->signature;
    return plan->installer->restore && plan->python->has_sources &&
           (signature ? text_starts(package->installer, signature)
                      : plan_declarations(plan, package->name).count > 0);
}

static struct step wheel_step(const struct plan *plan, const struct package *package)
{
    struct step step = {.kind = STEP_REINSTALL};
    const char *wanted = requirement_pin(package, false);
    if (package->route == ROUTE_INDEX || !plan->installer->wheels.uninstall) {
        step.index = plan_index_of(plan, package);
        step.from_lock = !step.index && has_own_source(plan, package);
        step.sections = step.from_lock ? sections_of(plan, package) : step.sections;
    } else if (package->route >= ROUTE_FOLDER && package->source) {
        step.editable = package->route == ROUTE_EDITABLE;
        wanted = package->source;
    } else {
        step.recorded_in = package->site;
    }
    /* In isolation it would be compiled against some other release of its framework. */
    if (package->route >= ROUTE_REPOSITORY && plan->installer->build && needs_framework(package))
        step.kind = STEP_BUILD;
    texts_add(&step.packages, wanted);
    return step;
}

static void reinstall_add(struct plan *plan, const char *name)
{
    const struct package *package = plan_installed(plan, name);
    struct step step = {STEP_REINSTALL, .by_conda = package_is_condas(package)};
    if (!package) {
        texts_add(&step.packages, name);
    } else if (plan_is_from_python_path(plan, package)) {
        /* The environment may have a sound one of its own, of another release. */
        step = (struct step){STEP_INSTALL, .packages = texts_split(name, " ")};
    } else if (step.by_conda) {
        bool elsewhere = package->channel && !text_equal(package->channel, "conda-forge") &&
                         !plan->installer->sync;
        const char *pin = requirement_pin(package, true);
        texts_add(&step.packages, elsewhere ? text_format("%s::%s", package->channel, pin) : pin);
    } else {
        step = wheel_step(plan, package);
    }
    if (step.from_lock && plan->installer->restores_only_absent)
        *LIST_ADD(plan->steps) =
            (struct step){STEP_UNINSTALL, plan->python, .packages = texts_split(name, " ")};
    plan_add(plan, step);
}

/* An uninstall takes every file that the package lists, whoever wrote it last. One that has
 * happened already has rarely taken the files of just the package that the job came to first. */
static text_list fellow_sufferers(const struct plan *plan)
{
    text_list names = {0};
    bool after_loss = false;
    EACH (name, plan->change->reinstall)
        after_loss |= plan_installed(plan, *name) && plan_installed(plan, *name)->lost_files.count;
    if (plan->python)
        EACH (package, plan->python->packages) {
            bool suffers =
                after_loss && package->lost_files.count && python_package_matters(package->name);
            EACH (rival, package->rivals)
                suffers |= texts_have(&plan->change->remove, rival->name);
            if (suffers && !plan_changes(plan, package->name) &&
                !texts_have(&plan->change->reinstall, package->name))
                texts_add_once(&names, package->name);
        }
    return names;
}

void plan_reinstalls(struct plan *plan)
{
    text_list others = fellow_sufferers(plan), all = texts_joined(plan->change->reinstall, others);
    EACH (name, all)
        reinstall_add(plan, *name);
    if (others.count)
        plan_remark(plan, "It puts back the lost files of %s too", texts_join_prose(&others));
}

void plan_builds(struct plan *plan)
{
    EACH (each, plan->change->install) {
        const struct package *package = plan_installed(plan, *each);
        bool cloned = package && package->route == ROUTE_REPOSITORY;
        plan_add(plan, (struct step){STEP_BUILD, .packages = {each, 1, 1},
                                     .editable = plan->change->editable,
                                     .recorded_in = cloned ? package->site : NULL,
                                     .variables = plan->change->for_building});
    }
}
