#include "report/diagnose/fixes/plan_installs.h"

#include "report/diagnose/fixes/plan_ranges.h"
#include "report/diagnose/rules/analysis/build_choice.h"
#include "report/knowledge/frameworks.h"
#include "report/knowledge/wheels.h"
#include "report/packages/metadata.h"

bool plan_installs_by_conda(const struct plan *plan)
{
    const struct change *change = plan->change;
    if (!change->conda.count || !change->install.count || !plan->installer->conda.install)
        return !change->install.count;
    EACH (each, change->install)
        if (plan_installed(plan, *each))
            return package_is_condas(plan_installed(plan, *each));
    const struct package *framework = plan->exam->framework;
    return !framework || !framework->installer || package_is_condas(framework);
}

/* An installer moves a framework only for a package that asks for it. */
static bool could_move(const struct plan *plan, const struct package *framework, bool by_conda)
{
    if (by_conda)
        return package_is_condas(framework);
    EACH (each, plan->change->install) {
        const struct package *package = plan_installed(plan, *each);
        if (package ? !!package_requirement(package, framework->name)
                    : framework == plan->exam->framework &&
                          !wheel_holds_gpu_tools(metadata_requirement(*each).name))
            return true;
    }
    return false;
}

static bool is_held(const struct plan *plan, const struct package *package, bool by_conda)
{
    bool condas = package_is_condas(package);
    return !plan_changes(plan, package->name) &&
           (by_conda ? condas : !condas || !plan->installer->sync) &&
           (texts_have(&plan->change->hold, package->name) ||
            (framework_of_package(package->name) && could_move(plan, package, by_conda)));
}

/* A project's tool would drop what the manifest says besides the release. */
static const char *as_declared(const char *line, const struct declaration *declaration)
{
    struct requirement asked = metadata_requirement(line);
    text_list extras = texts_joined(declaration->extras, (text_list){0});
    EACH (extra, asked.extras)
        texts_add_once(&extras, *extra);
    return text_format(
        "%s%s%s%s%s", asked.name, extras.count ? text_format("[%s]", texts_join(&extras, ",")) : "",
        asked.specifiers, declaration->marker ? "; " : "", text_or(declaration->marker, ""));
}

/* A package stays with its index, unless it is taken out first so as to leave that. */
static void source_keep(struct plan *plan, struct step *step, const struct declaration *declaration)
{
    if (step->index || texts_have(&plan->change->remove, declaration->name))
        return;
    const struct package *package = plan_installed(plan, declaration->name);
    step->source = declaration->source;
    step->index = declaration->has_index && package ? plan_index_of(plan, package) : NULL;
    if (declaration->has_index && !step->index) {
        plan->only_by_hand = true;
        plan_remark(plan, "Write %s into the manifest yourself, since %s would forget its index",
                    step->packages.items[0], plan->installer->tool);
    }
}

/* One step for each section of the manifest that names the package. */
static void requirement_add(struct plan *plan, struct step step, const char *requirement)
{
    const char *name = metadata_requirement(requirement).name;
    declaration_list declarations = plan_declarations(plan, name);
    if (!declarations.count)
        LIST_ADD(declarations)->name = name;
    EACH (declaration, declarations) {
        const char *line = step.by_conda || !plan->installer->sync
                               ? requirement
                               : as_declared(requirement, declaration);
        struct step one = step;
        one.packages = (text_list){&line, 1, 1};
        *LIST_ADD(one.sections) = declaration->section;
        source_keep(plan, &one, declaration);
        plan_add(plan, one);
    }
}

/* Poetry and pixi hold a package only by a pin in the manifest. */
static void holds_add(struct plan *plan, struct step *step)
{
    EACH (package, plan->python->packages) {
        const char *pin = requirement_pin(package, step->by_conda);
        if (!is_held(plan, package, step->by_conda) ||
            (step->by_conda && texts_have(&plan->change->conda, pin)))
            continue;
        declaration_list declared = plan_declarations(plan, metadata_requirement(pin).name);
        if (!plan->installer->sync || plan->installer->hold) {
            texts_add_once(&step->held, pin);
        } else if (!declared.count || !declared.items[0].pinned) {
            requirement_add(plan, (struct step){STEP_INSTALL, .by_conda = step->by_conda}, pin);
            plan_remark(plan, "It pins %s in the project, so that it stays", package->name);
        }
    }
}

/* Only for a name that the tables know is an index's package sure to be the same project. */
static void origin_check(struct plan *plan, const char *requirement)
{
    const struct package *package = plan_installed(plan, requirement);
    if (!package || package->route == ROUTE_INDEX || package_is_condas(package))
        return;
    const char *name = package->name, *source = text_or(package->source, "an address");
    if (!builds_of_package(name) && !framework_of_package(name) && !wheel_holds_gpu_tools(name) &&
        !(plan->exam->framework && builds_is_companion(plan->exam->framework, name))) {
        plan->only_by_hand = true;
        plan_remark(plan,
                    "%s came from %s, so get %s where you got that. A package of that name on an "
                    "index may be a stranger's",
                    name, source, plan_requirement(plan, requirement));
    } else if (package->route != ROUTE_ARCHIVE) {
        plan_remark(plan, "It replaces your own build of %s, from %s", name, source);
    }
}

static bool is_met(const struct plan *plan, const char *line)
{
    const struct package *package = plan_installed(plan, line);
    struct requirement requirement = metadata_requirement(plan_requirement(plan, line));
    return package && !requirement.extras.count && package_meets(package, requirement.specifiers) &&
           !texts_have(&plan->change->remove, package->name);
}

/* A newer release of a build comes from the index that the installed one came from. */
static const char *index_of(const struct plan *plan)
{
    const struct change *change = plan->change;
    const struct package *first = plan_installed(plan, change->install.items[0]);
    return change->index || !change->upgrade || !first || plan->installer->sync
               ? change->index
               : plan_index_of(plan, first);
}

/* Each `add` solves the project, which may not hold until its whole manifest has been changed. */
static void declarations_put_first(struct plan *plan, size_t first)
{
    step_list installs = {0};
    bool edits_last = false;
    for (size_t i = first; i < plan->steps.count; i++) {
        *LIST_ADD(installs) = plan->steps.items[i];
        edits_last |= plan->steps.items[i].index && plan->installer->forgets_index;
    }
    if (!edits_last &&
        (installs.count < 2 || !plan_verbs(plan, installs.items[0].by_conda)->declare))
        return;
    for (size_t i = first; i < plan->steps.count; i++)
        plan->steps.items[i].kind = STEP_DECLARE;
    EACH (step, installs) {
        if (!edits_last)
            *LIST_ADD(plan->steps) = *step;
        else if (step->index)
            plan_add(plan, (struct step){STEP_ADD_INDEX, .packages = step->packages,
                                         .index = step->index});
    }
    if (edits_last)
        plan_add(plan, (struct step){.kind = STEP_SETTLE});
}

void plan_installs(struct plan *plan)
{
    const struct change *change = plan->change;
    bool by_conda = plan_installs_by_conda(plan), met = !by_conda;
    text_list wanted = by_conda ? change->conda : change->install;
    EACH (each, wanted)
        met = met && is_met(plan, *each);
    if (met || !wanted.count)
        return;

    struct step step = {STEP_INSTALL, .index = by_conda ? NULL : index_of(plan),
                        .by_conda = by_conda, .upgrade = change->upgrade};
    if (step.index && plan->installer->add_index && !plan->installer->forgets_index)
        plan_add(plan, (struct step){STEP_ADD_INDEX, .packages = wanted, .index = step.index});
    size_t first = plan->steps.count;
    if (plan->python)
        holds_add(plan, &step);
    EACH (each, wanted) {
        if (!by_conda)
            origin_check(plan, *each);
        requirement_add(plan, step, by_conda ? *each : plan_requirement(plan, *each));
    }
    declarations_put_first(plan, first);
}
