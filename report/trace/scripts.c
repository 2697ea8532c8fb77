/* Jobs that are shell scripts, whose exit status need not be that of their work. */
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/trace/trace.h"

bool program_is_shell(const char *path)
{
    return text_has_word("sh bash dash zsh ksh", text_or(path_base(path), "?"));
}

bool trace_may_have_failed(const struct trace *trace)
{
    if (ending_failed(trace_ending(trace)))
        return true;
    /* The launcher knows a script only by its own name. */
    const struct process *leader = trace_leader(trace), *died = NULL;
    bool is_script = program_is_shell(leader->exe);
    EACH (each, trace->processes) {
        const struct process *process = *each;
        is_script |= process->pid == leader->pid && program_is_shell(process->exe);
        if (process->crash || (ending_failed(&process->ending) && process->statements.count))
            died = process;
        else if (died && text_equal(process->exe, died->exe) &&
                 process->start_us > died->start_us + died->latest / 1000)
            died = NULL;
    }
    return is_script && died;
}
