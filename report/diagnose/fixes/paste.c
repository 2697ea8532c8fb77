#include "report/diagnose/fixes/paste.h"

#include <ctype.h>

#include "report/base/path.h"
#include "report/base/version.h"
#include "report/steps/arguments.h"

struct fix *fix_add(struct finding *finding, const char *summary)
{
    struct fix *fix = LIST_ADD(finding->fixes);
    *fix = (struct fix){.summary = summary};
    return fix;
}

void fix_add_step(struct finding *finding, const char *summary, struct step step)
{
    *LIST_ADD(finding->fixes) = fix_of_step(summary, step);
}

void fixes_estimate(struct finding *finding, size_t first, double seconds)
{
    for (size_t i = first; i < finding->fixes.count; i++)
        if (finding->fixes.items[i].saves <= 0)
            finding->fixes.items[i].saves = seconds;
}

struct step exam_step_prepend(const struct examination *exam, const char *name, text_list folders)
{
    return step_prepend(name, folders, text_or(process_variable(exam->process, name), ""));
}

struct step exam_step_run_job(const struct examination *exam, const char *words)
{
    const struct process *leader = trace_leader(exam->trace);
    return (struct step){STEP_RUN_JOB, .words = texts_split(words, " "),
                         .job = leader && leader->argv.count ? leader->argv
                                                             : texts_split("YOUR-COMMAND", " ")};
}

void fix_add_trial(struct finding *finding, const struct examination *exam, const char *summary)
{
    fix_add_step(finding, summary, exam_step_run_job(exam, "cudatrace fix --apply --"));
}

static const char *step_key(const struct step *step)
{
    text_list arguments = step_arguments(step);
    return texts_join(&arguments, "\n");
}

void paste_run(struct paste *paste, struct step step)
{
    EACH (known, paste->commands)
        if (text_equal(step_key(known), step_key(&step)))
            return;
    *LIST_ADD(paste->commands) = step;
}

static struct step *variable_of(struct paste *paste, const char *name)
{
    EACH (known, paste->variables)
        if (text_equal(known->name, name))
            return known;
    return LIST_ADD(paste->variables);
}

void paste_set(struct paste *paste, const char *name, const char *value)
{
    *variable_of(paste, name) = step_set(name, value);
}

void paste_prepend(struct paste *paste, const char *name, const char *folder)
{
    struct step *step = variable_of(paste, name);
    texts_add_once(&step->values, folder);
    *step = exam_step_prepend(paste->exam, name, step->values);
}

const char *paste_link(struct paste *paste, const char *cuda, const char *target, const char *name)
{
    const struct process *process = paste->exam->process;
    const char *home = text_or(process_variable(process, "HOME"), process->environment->cwd);
    const char *folder =
        path_join(home, text_format(".local/lib/cuda%s-links", text_or(version_cut(cuda, 1), "")));
    paste_run(paste, (struct step){STEP_MAKE_FOLDER, .path = folder});
    paste_run(paste, (struct step){STEP_LINK, .path = path_join(folder, name), .target = target,
                                   .replaces = true});
    return folder;
}

void paste_advise(const struct paste *paste, struct finding *finding)
{
    if (!paste->commands.count && !paste->variables.count)
        return;
    char *summary = text_format("%s:", texts_join_prose(&paste->phrases));
    summary[0] = (char)toupper((unsigned char)summary[0]);
    struct fix *fix = fix_add(finding, summary);
    EACH (step, paste->commands)
        *LIST_ADD(fix->steps) = *step;
    EACH (step, paste->variables)
        *LIST_ADD(fix->steps) = *step;
}
