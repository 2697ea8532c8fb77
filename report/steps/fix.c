#include "report/steps/fix.h"

#include "report/base/text.h"

struct fix fix_of_step(const char *summary, struct step step)
{
    struct fix fix = {.summary = summary};
    *LIST_ADD(fix.steps) = step;
    return fix;
}

static const char *value_after(const struct step *step)
{
    const char *added = step->values.count ? texts_join(&step->values, ":") : NULL;
    return step->old && *step->old ? text_format("%s:%s", added, step->old) : added;
}

setting_list fix_settings(const struct fix *fix)
{
    setting_list settings = {0};
    EACH (step, fix->steps) {
        if (step->kind == STEP_RUN_JOB) {
            const setting_list *own = step->words.count ? &step->same_as : &step->variables;
            EACH (setting, *own)
                *LIST_ADD(settings) = *setting;
        } else if (step_is_of_variable(step) && (step->kind != STEP_PREPEND || step->old)) {
            *LIST_ADD(settings) = (struct setting){step->name, value_after(step)};
        } else if (!step->optional) {
            return (setting_list){0};
        }
    }
    return fix->partial ? (setting_list){0} : settings;
}
