#include "report/diagnose/fixes/change.h"

#include "report/base/path.h"
#include "report/diagnose/fixes/paste.h"
#include "report/diagnose/fixes/plan_installs.h"
#include "report/diagnose/fixes/plan_python_path.h"
#include "report/diagnose/fixes/plan_ranges.h"
#include "report/diagnose/fixes/plan_reinstalls.h"
#include "report/diagnose/fixes/plan_removals.h"
#include "report/packages/metadata.h"

enum { LARGE_MEGABYTES = 200, MOST_PINS_NAMED = 3 };

static void exports_plan(struct plan *plan)
{
    const struct change *change = plan->change;
    if (change->library_path.count)
        *LIST_ADD(plan->steps) =
            exam_step_prepend(plan->exam, "LD_LIBRARY_PATH", change->library_path);
    EACH (setting, change->settings)
        *LIST_ADD(plan->steps) = step_set(setting->name, setting->value);
}

/* A change of the manifest reaches just one of a project's several environments by itself. */
static bool is_side_environment(const struct plan *plan)
{
    const char *usual = plan->installer->usual_environment;
    return usual && !text_equal(path_base(plan->python->prefix), usual);
}

static struct plan plan_make(const struct examination *exam, const struct change *change)
{
    struct plan plan = plan_start(exam, change);
    plan_removals(&plan);
    plan_reinstalls(&plan);
    if (change->from_source)
        plan_builds(&plan);
    else
        plan_installs(&plan);
    if (plan.steps.count && is_side_environment(&plan))
        plan_add(&plan, (struct step){.kind = STEP_SETTLE});

    if (plan.steps.count && plan.installer->caveat)
        plan_remark(&plan, "%s", plan.installer->caveat);
    if (plan.steps.count && plan.python && plan.python->flaw)
        plan_remark(&plan, "Mend the project's file first: %s", plan.python->flaw);
    if (plan.steps.count)
        plan_python_path(&plan);
    exports_plan(&plan);
    return plan;
}

text_list change_broken_pins(const struct examination *exam, const struct change *change)
{
    struct plan plan = plan_start(exam, change);
    text_list broken = {0};
    EACH (each, change->install) {
        dependency_list refusers = plan_refusers(&plan, *each);
        EACH (refuser, refusers)
            texts_add(&broken, text_format("%s %s, which asks for %s%s", refuser->name,
                                           text_or(refuser->version, ""),
                                           metadata_requirement(*each).name, refuser->specifiers));
    }
    return broken;
}

static void costs_remark(struct plan *plan)
{
    int size = plan->change->megabytes;
    if (size >= LARGE_MEGABYTES && !plan_installs_by_conda(plan))
        texts_add(&plan->remarks, size < 1000
                                      ? text_format("It downloads about %d MB", size / 50 * 50)
                                      : text_format("It downloads about %.1f GB", size / 1000.0));
    text_list broken = change_broken_pins(plan->exam, plan->change);
    if (broken.count > MOST_PINS_NAMED + 1) {
        broken.items[MOST_PINS_NAMED] = text_format("%zu more", broken.count - MOST_PINS_NAMED);
        broken.count = MOST_PINS_NAMED + 1;
    }
    const char *verb = plan_installs_by_conda(plan) ? "This also replaces"
                       : plan->installer->sync      ? "First change"
                                                    : "This breaks";
    if (broken.count)
        plan_remark(plan, "%s %s", verb, texts_join(&broken, "; "));
}

struct fix *change_advise(struct finding *finding, const struct examination *exam,
                          const char *summary, const struct change *change)
{
    struct plan plan = plan_make(exam, change);
    if (plan.impossible || !plan.steps.count)
        return NULL;
    costs_remark(&plan);
    struct fix *fix = fix_add(
        finding, text_format("%s%s%s%c", summary, plan.remarks.count ? ". " : "",
                             texts_join(&plan.remarks, ". "), plan.only_by_hand ? '.' : ':'));
    fix->steps = plan.only_by_hand ? (step_list){0} : plan.steps;
    return fix;
}

step_list change_steps(const struct examination *exam, const struct change *change)
{
    struct plan plan = plan_make(exam, change);
    return plan.impossible || plan.only_by_hand ? (step_list){0} : plan.steps;
}

bool change_is_by_conda(const struct examination *exam, const struct change *change)
{
    struct plan plan = plan_start(exam, change);
    return change->conda.count && plan.installer->conda.install && plan_installs_by_conda(&plan);
}
