#include "report/diagnose/fixes/steps.h"

#include <ctype.h>

#include "report/base/path.h"
#include "report/base/quote.h"
#include "report/base/version.h"

void steps_run(struct steps *steps, const char *command)
{
    texts_add_once(&steps->commands, command);
}

static struct export *export_of(struct steps *steps, const char *name)
{
    EACH (known, steps->exports)
        if (text_equal(known->name, name))
            return known;
    struct export *added = LIST_ADD(steps->exports);
    added->name = name;
    return added;
}

void steps_set(struct steps *steps, const char *name, const char *value)
{
    struct export *variable = export_of(steps, name);
    variable->values.count = 0;
    texts_add_once(&variable->values, value);
}

void steps_prepend(struct steps *steps, const char *name, const char *folder)
{
    struct export *variable = export_of(steps, name);
    variable->is_list = true;
    texts_add_once(&variable->values, folder);
}

const char *steps_link(struct steps *steps, const struct process *process, const char *cuda,
                       const char *target, const char *name)
{
    const char *home = text_or(process_variable(process, "HOME"), process->environment->cwd);
    const char *folder =
        path_join(home, text_format(".local/lib/cuda%s-links", text_or(version_cut(cuda, 1), "")));
    steps_run(steps, text_format("mkdir -p %s", quote_shell(folder)));
    steps_run(steps, text_format("ln -sf %s %s", quote_shell(target),
                                 quote_shell(path_join(folder, name))));
    return folder;
}

void steps_advise(const struct steps *steps, struct finding *finding,
                  const struct examination *exam)
{
    text_list commands = {0};
    setting_list env = {0};
    EACH (command, steps->commands)
        texts_add(&commands, *command);
    EACH (variable, steps->exports) {
        if (!variable->values.count) {
            texts_add(&commands, text_format("unset %s", variable->name));
            *LIST_ADD(env) = (struct setting){variable->name, NULL};
            continue;
        }
        const char *value = texts_join(&variable->values, ":");
        const char *old =
            variable->is_list ? process_variable(exam->process, variable->name) : NULL;
        bool keeps_old = old && *old;
        texts_add(&commands, text_format("export %s=%s%s", variable->name, quote_shell(value),
                                         keeps_old ? text_format(":\"$%s\"", variable->name) : ""));
        *LIST_ADD(env) =
            (struct setting){variable->name, keeps_old ? text_format("%s:%s", value, old) : value};
    }
    if (!commands.count)
        return;
    char *summary = text_format("%s:", texts_join_prose(&steps->phrases));
    summary[0] = (char)toupper((unsigned char)summary[0]);
    finding_advise(finding, summary, texts_join(&commands, " && "));
    if (!steps->commands.count)
        finding->fixes.items[finding->fixes.count - 1].env = env;
}
