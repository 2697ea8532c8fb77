#include "report/diagnose/fixes/plan.h"

#include <string.h>

#include "report/diagnose/rules/analysis/build_choice.h"
#include "report/packages/metadata.h"
#include "report/steps/arguments.h"

struct plan plan_start(const struct examination *exam, const struct change *change)
{
    const struct python *python = facts_python(exam->facts, change->near);
    return (struct plan){exam, change, python,
                         .installer = installer_find(python ? python->manager : NULL)};
}

/* The command that the step would be for some other package. */
static const char *manner_of(struct step step)
{
    step.packages = texts_split("package", " ");
    text_list arguments = step_arguments(&step);
    return texts_join(&arguments, "\n");
}

void plan_add(struct plan *plan, struct step step)
{
    step.python = plan->python;
    plan->impossible |= !step_arguments(&step).count;
    if (plan->installer->prefix_variable && step_is_by_project(&step))
        *LIST_ADD(step.variables) =
            (struct setting){plan->installer->prefix_variable, plan->python->prefix};
    EACH (known, plan->steps)
        if (known->kind == step.kind && !step.editable && !step.recorded_in &&
            text_equal(text_or(known->index, ""), text_or(step.index, "")) &&
            text_equal(manner_of(*known), manner_of(step))) {
            EACH (package, step.packages)
                texts_add_once(&known->packages, *package);
            return;
        }
    step.packages = texts_joined(step.packages, (text_list){0});
    *LIST_ADD(plan->steps) = step;
}

void plan_remark(struct plan *plan, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    texts_add_once(&plan->remarks, text_vformat(format, arguments));
    va_end(arguments);
}

const struct package *plan_installed(const struct plan *plan, const char *requirement)
{
    const char *name = metadata_requirement(requirement).name;
    if (plan->python)
        EACH (package, plan->python->packages)
            if (text_equal(package->name, name))
                return package;
    const struct package *other = facts_package(plan->exam->facts, name, NULL);
    return other && other->conda_name ? other : NULL;
}

declaration_list plan_declarations(const struct plan *plan, const char *name)
{
    declaration_list found = {0};
    if (!plan->python)
        return found;
    EACH (declaration, plan->python->declarations)
        if (text_equal(declaration->name, name) &&
            (declaration->section.kind == SECTION_MAIN || declaration->section.name))
            *LIST_ADD(found) = *declaration;
    if (texts_have(&plan->python->declared, name))
        LIST_ADD(found)->name = name;
    return found;
}

/* The project itself may be installed, and asks for what its manifest does. */
bool plan_keeps(const struct plan *plan, const struct dependency *requirer)
{
    return !requirer->extra && !plan_changes(plan, requirer->name) &&
           !(plan->python && text_equal(requirer->name, plan->python->project));
}

bool plan_changes(const struct plan *plan, const char *name)
{
    return requirement_among(&plan->change->install, name) ||
           requirement_among(&plan->change->remove, name);
}

const struct installer_verbs *plan_verbs(const struct plan *plan, bool by_conda)
{
    return by_conda ? &plan->installer->conda : &plan->installer->wheels;
}

const char *plan_index_of(const struct plan *plan, const struct package *package)
{
    if (plan->python)
        EACH (framework, plan->python->packages)
            if (text_equal(package_local_version(framework), package_local_version(package)) &&
                builds_is_companion(framework, package->name))
                return build_index(framework);
    return build_index(package);
}

const char *requirement_among(const text_list *requirements, const char *name)
{
    EACH (each, *requirements)
        if (text_equal(metadata_requirement(*each).name, name))
            return *each;
    return NULL;
}

const char *requirement_pin(const struct package *package, bool by_conda)
{
    if (!by_conda)
        return text_format("%s==%s", package->name, package->version);
    const char *build = package->conda_build ? text_format("=%s", package->conda_build) : "";
    const char *version = package->version;
    const char *cut = strstr(version, ".post");
    return text_format("%s=%s%s", text_or(package->conda_name, package->name),
                       text_slice(version, cut ? (size_t)(cut - version) : strcspn(version, "+")),
                       build);
}

bool package_is_condas(const struct package *package)
{
    return package && (package->conda_name || text_equal(package->installer, "conda"));
}
