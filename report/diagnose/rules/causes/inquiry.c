#include "report/diagnose/rules/causes/inquiry.h"

#include <stdlib.h>

#include "report/base/path.h"
#include "report/knowledge/failures/results.h"

struct inquiry inquiry_start(const struct examination *exam, const struct process *process,
                             const struct topic *topic, const char *message)
{
    const struct facts *facts = process->facts ? process->facts : exam->facts;
    struct inquiry inquiry = {
        exam, process, topic, text_or(message, ""), .system = &facts->system, &facts->state};
    inquiry.limits = facts->state.limits;
    if (process->open_files) {
        inquiry.limits.open_files = process->open_files;
        inquiry.limits.address_space = process->address_space;
        inquiry.limits.locked_memory = process->locked_memory;
    }
    const char *path = message_path(message), *cwd = process_last_environment(process)->cwd;
    inquiry.path = path ? path_tidy(path_join(text_or(cwd, "/"), path)) : NULL;
    EACH (call, process->calls)
        if (call->result && !result_meaning(call->function, call->result).routine)
            inquiry.call = call;
    return inquiry;
}

enum proof proved(struct finding *draft, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    draft->headline = text_vformat(format, arguments);
    va_end(arguments);
    return PROOF_FOR;
}

enum proof ruled_out(struct finding *draft, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    finding_say(draft, "fine", "%s", text_vformat(format, arguments));
    va_end(arguments);
    return PROOF_AGAINST;
}

bool inquiry_knows_variables(const struct inquiry *inquiry)
{
    return inquiry->process->traced && inquiry->process->environment->variables.count;
}

const char *inquiry_variable(const struct inquiry *inquiry, const char *name)
{
    return settings_get(&process_last_environment(inquiry->process)->variables, name);
}

int inquiry_number(const struct inquiry *inquiry, const char *name, int fallback)
{
    const char *value = inquiry_variable(inquiry, name);
    return value && *value ? (int)(strtol(value, NULL, 10) % 1000000) : fallback;
}

const char *wording_occupant(const struct occupant *occupant)
{
    if (!occupant->program)
        return text_format("process %d, which cannot be seen from here", (int)occupant->pid);
    return text_format("%s (pid %d%s)", occupant->program, (int)occupant->pid,
                       occupant->other_user ? ", another user's" : "");
}
