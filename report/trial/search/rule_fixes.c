#include "report/trial/search/rule_fixes.h"

#include "report/base/path.h"

static text_list of_original(const struct sandbox *sandbox, const text_list *texts)
{
    text_list turned = {0};
    EACH (text, *texts)
        texts_add(&turned, sandbox_undo_paths(sandbox, *text));
    return turned;
}

static struct step step_of_original(const struct bench *bench, struct step step)
{
    step.python = &bench->stock->python;
    step.packages = of_original(&bench->sandbox, &step.packages);
    step.values = of_original(&bench->sandbox, &step.values);
    step.words = of_original(&bench->sandbox, &step.words);
    step.job = step.job.count ? bench->command : step.job;
    step.path = sandbox_undo_paths(&bench->sandbox, step.path);
    step.target = sandbox_undo_paths(&bench->sandbox, step.target);
    step.old = sandbox_undo_paths(&bench->sandbox, step.old);
    setting_list variables = step.variables;
    step.variables = (setting_list){0};
    EACH (setting, variables)
        *LIST_ADD(step.variables) =
            (struct setting){setting->name, sandbox_undo_paths(&bench->sandbox, setting->value)};
    return step;
}

static bool is_confined(const struct bench *bench, const struct step *step, const step_list *before)
{
    if (step->needs_root || (step->kind == STEP_BUILD && !bench->limits.builds))
        return false;
    if (step->kind != STEP_LINK)
        return step_is_of_packages(step)
                   ? !!bench->original.prefix
                   : step_is_of_variable(step) || step->kind == STEP_MAKE_FOLDER;
    EACH (earlier, *before)
        if (earlier->kind == STEP_MAKE_FOLDER && path_within(step->path, earlier->path))
            return true;
    return original_holds(&bench->original, step->path);
}

struct fix fix_for_original(const struct bench *bench, const struct fix *fix)
{
    struct fix own = *fix;
    own.summary = sandbox_undo_paths(&bench->sandbox, fix->summary);
    own.steps = (step_list){0};
    EACH (given, fix->steps) {
        struct step step = step_of_original(bench, *given);
        if (step.optional)
            continue;
        if (step.kind != STEP_RUN_JOB || step.words.count)
            *LIST_ADD(own.steps) = step;
        else
            EACH (setting, step.variables)
                *LIST_ADD(own.steps) = step_set(setting->name, setting->value);
    }
    return own;
}

bool fix_can_be_tried(const struct bench *bench, const struct fix *fix)
{
    EACH (step, fix->steps)
        if (!is_confined(bench, step, &fix->steps))
            return false;
    return fix->steps.count;
}
