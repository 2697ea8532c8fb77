#include "report/diagnose/fixes/change.h"

#include <string.h>

#include "report/base/version.h"
#include "report/diagnose/fixes/paste.h"
#include "report/knowledge/frameworks.h"
#include "report/knowledge/installers.h"
#include "report/knowledge/wheels.h"
#include "report/packages/metadata.h"
#include "report/steps/arguments.h"

enum { LARGE_MEGABYTES = 200, MOST_PINS_NAMED = 3 };

struct plan {
    const struct examination *exam;
    const struct change *change;
    const struct python *python; /* or NULL */
    const struct installer *installer;
    step_list steps;
    text_list remarks;
    bool impossible;
};

static const struct package *installed(const struct plan *plan, const char *requirement)
{
    const char *name = metadata_requirement(requirement).name;
    if (plan->python)
        EACH (package, plan->python->packages)
            if (text_equal(package->name, name))
                return package;
    const struct package *other = facts_package(plan->exam->facts, name, NULL);
    return other && other->conda_name ? other : NULL;
}

static const char *among(const text_list *requirements, const char *name)
{
    EACH (each, *requirements)
        if (text_equal(metadata_requirement(*each).name, name))
            return *each;
    return NULL;
}

static bool changes(const struct plan *plan, const char *name)
{
    return among(&plan->change->install, name) || among(&plan->change->remove, name);
}

static bool is_condas(const struct package *package)
{
    return package && (package->conda_name || text_equal(package->installer, "conda"));
}

static const char *conda_name(const struct package *package)
{
    return text_or(package->conda_name, package->name);
}

/* What keeps a package at its very build. */
static const char *pin(const struct package *package, bool by_conda)
{
    if (!by_conda)
        return text_format("%s==%s", package->name, package->version);
    const char *build = package->conda_build ? text_format("=%s", package->conda_build) : "";
    const char *version = package->version;
    const char *cut = strstr(version, ".post");
    return text_format("%s=%s%s", conda_name(package),
                       text_slice(version, cut ? (size_t)(cut - version) : strcspn(version, "+")),
                       build);
}

static void step_add(struct plan *plan, struct step step)
{
    step.python = plan->python;
    if (!step.packages.count)
        return;
    plan->impossible |= !step_arguments(&step).count;
    *LIST_ADD(plan->steps) = step;
}

static const struct installer_verbs *verbs(const struct plan *plan, bool by_conda)
{
    return by_conda ? &plan->installer->conda : &plan->installer->wheels;
}

/* A package that needs this one, and stays. */
static const struct dependency *lasting_requirer(const struct plan *plan,
                                                 const struct package *package)
{
    if (package)
        EACH (requirer, package->required_by)
            if (!requirer->extra && !changes(plan, requirer->name))
                return requirer;
    return NULL;
}

static void removals_plan(struct plan *plan, bool by_conda)
{
    const struct change *change = plan->change;
    const struct installer *installer = plan->installer;
    text_list declared = {0}, excluded = {0}, loose = {0};
    EACH (each, change->remove) {
        const struct package *package = installed(plan, *each);
        if (is_condas(package) != by_conda)
            continue;
        const char *name = by_conda ? conda_name(package) : *each;
        const struct dependency *requirer =
            among(&change->install, *each) ? NULL : lasting_requirer(plan, package);
        if (requirer && installer->sync && installer->exclude[0].command) {
            texts_add(&excluded, name);
            texts_add(&plan->remarks, text_format("The project is told to do without %s, which %s "
                                                  "asks for",
                                                  name, requirer->name));
        } else if (requirer && installer->sync && change->reinstall.count) {
            /* If it went, the next sync would put it back over the one that is to win. */
            texts_add(&plan->remarks, text_format("%s stays, since %s asks for it, so a new "
                                                  "environment may have the fault again",
                                                  name, requirer->name));
            continue;
        } else if (requirer) {
            texts_add(&plan->remarks,
                      text_format("%s asks for %s, so %s brings it back", requirer->name, name,
                                  text_or(installer->sync, "installing that again")));
        }
        if (!requirer && installer->sync && texts_have(&plan->python->declared, name))
            texts_add(&declared, name);
        /* A tool that cannot uninstall drops by itself what nothing asks for. */
        else if (requirer || verbs(plan, by_conda)->uninstall || !installer->sync)
            texts_add(&loose, name);
    }
    step_add(plan, (struct step){STEP_EXCLUDE, .packages = excluded, .by_conda = by_conda});
    step_add(plan, (struct step){STEP_REMOVE, .packages = declared, .by_conda = by_conda});
    step_add(plan, (struct step){STEP_UNINSTALL, .packages = loose, .by_conda = by_conda});
}

static bool installs_by_conda(const struct plan *plan)
{
    const struct change *change = plan->change;
    if (!change->conda.count || !change->install.count || !plan->installer->conda.install)
        return !change->install.count;
    EACH (each, change->install)
        if (installed(plan, *each))
            return is_condas(installed(plan, *each));
    const struct package *framework = plan->exam->framework;
    return !framework || !framework->installer || is_condas(framework);
}

/* An installer moves a framework only for a package that asks for it. */
static bool could_move(const struct plan *plan, const struct package *framework, bool by_conda)
{
    if (by_conda)
        return is_condas(framework);
    EACH (each, plan->change->install) {
        const struct package *package = installed(plan, *each);
        if (package ? !!package_requirement(package, framework->name)
                    : framework == plan->exam->framework &&
                          !wheel_holds_gpu_tools(metadata_requirement(*each).name))
            return true;
    }
    return false;
}

static void holds_add(const struct plan *plan, struct step *step, bool by_conda)
{
    if (plan->python)
        EACH (package, plan->python->packages)
            if (!changes(plan, package->name) && (!by_conda || is_condas(package)) &&
                (by_conda || !plan->installer->sync || !is_condas(package)) &&
                (texts_have(&plan->change->hold, package->name) ||
                 (framework_of_package(package->name) && could_move(plan, package, by_conda))))
                if (!texts_have(&step->packages, pin(package, by_conda)))
                    texts_add_once(&step->held, pin(package, by_conda));
}

static void installs_plan(struct plan *plan)
{
    const struct change *change = plan->change;
    const struct installer *installer = plan->installer;
    bool by_conda = installs_by_conda(plan);
    struct step step = {STEP_INSTALL, .packages = by_conda ? change->conda : change->install,
                        .index = by_conda ? NULL : change->index, .by_conda = by_conda,
                        .upgrade = change->upgrade};
    holds_add(plan, &step, by_conda);
    if (step.index && installer->add_index)
        step_add(plan,
                 (struct step){STEP_ADD_INDEX, .packages = step.packages, .index = step.index});
    step_add(plan, step);
}

static void reinstalls_plan(struct plan *plan, bool by_conda)
{
    text_list pins = {0};
    EACH (name, plan->change->reinstall) {
        const struct package *package = installed(plan, *name);
        if (is_condas(package) == by_conda)
            texts_add_once(&pins, package ? pin(package, by_conda) : *name);
    }
    step_add(plan, (struct step){STEP_REINSTALL, .packages = pins, .by_conda = by_conda});
}

static void exports_plan(struct plan *plan)
{
    const struct change *change = plan->change;
    if (change->library_path.count)
        *LIST_ADD(plan->steps) =
            exam_step_prepend(plan->exam, "LD_LIBRARY_PATH", change->library_path);
    EACH (setting, change->settings)
        *LIST_ADD(plan->steps) = step_set(setting->name, setting->value);
}

static struct plan plan_start(const struct examination *exam, const struct change *change)
{
    const struct python *python = facts_python(exam->facts, change->near);
    return (struct plan){exam, change, python,
                         .installer = installer_find(python ? python->manager : NULL)};
}

static struct plan plan_make(const struct examination *exam, const struct change *change)
{
    struct plan plan = plan_start(exam, change);
    removals_plan(&plan, false);
    removals_plan(&plan, true);
    reinstalls_plan(&plan, false);
    reinstalls_plan(&plan, true);
    if (change->from_source)
        step_add(&plan,
                 (struct step){STEP_BUILD, .packages = change->install,
                               .editable = change->editable, .variables = change->for_building});
    else
        installs_plan(&plan);

    if (plan.steps.count && plan.installer->caveat)
        texts_add(&plan.remarks, plan.installer->caveat);
    exports_plan(&plan);
    return plan;
}

text_list change_broken_pins(const struct examination *exam, const struct change *change)
{
    struct plan plan = plan_start(exam, change);
    text_list broken = {0};
    EACH (each, change->install) {
        const struct package *package = installed(&plan, *each);
        if (package)
            EACH (requirer, package->required_by)
                if (!requirer->extra && requirer->specifiers && !changes(&plan, requirer->name) &&
                    !version_ranges_meet(metadata_requirement(*each).specifiers,
                                         requirer->specifiers))
                    texts_add(&broken, text_format("%s %s, which asks for %s%s", requirer->name,
                                                   text_or(requirer->version, ""), package->name,
                                                   requirer->specifiers));
    }
    return broken;
}

static void costs_remark(struct plan *plan)
{
    int size = plan->change->megabytes;
    if (size >= LARGE_MEGABYTES && !installs_by_conda(plan))
        texts_add(&plan->remarks, size < 1000
                                      ? text_format("It downloads about %d MB", size / 50 * 50)
                                      : text_format("It downloads about %.1f GB", size / 1000.0));
    text_list broken = change_broken_pins(plan->exam, plan->change);
    if (broken.count > MOST_PINS_NAMED + 1) {
        broken.items[MOST_PINS_NAMED] = text_format("%zu more", broken.count - MOST_PINS_NAMED);
        broken.count = MOST_PINS_NAMED + 1;
    }
    const char *verb = installs_by_conda(plan) ? "This also replaces"
                       : plan->installer->sync ? "First change"
                                               : "This breaks";
    if (broken.count)
        texts_add(&plan->remarks, text_format("%s %s", verb, texts_join(&broken, "; ")));
}

struct fix *change_advise(struct finding *finding, const struct examination *exam,
                          const char *summary, const struct change *change)
{
    struct plan plan = plan_make(exam, change);
    if (plan.impossible || !plan.steps.count)
        return NULL;
    costs_remark(&plan);
    struct fix *fix =
        fix_add(finding, text_format("%s%s%s:", summary, plan.remarks.count ? ". " : "",
                                     texts_join(&plan.remarks, ". ")));
    fix->steps = plan.steps;
    return fix;
}

step_list change_steps(const struct examination *exam, const struct change *change)
{
    struct plan plan = plan_make(exam, change);
    return plan.impossible ? (step_list){0} : plan.steps;
}

bool change_is_by_conda(const struct examination *exam, const struct change *change)
{
    struct plan plan = plan_start(exam, change);
    return change->conda.count && plan.installer->conda.install && installs_by_conda(&plan);
}
