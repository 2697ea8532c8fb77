#include "report/trace/trace.h"

#include "report/base/text.h"
#include "tracer/gpu/catalog.h"

const char *const snapshot_source_names[] = {"none", "link-map", "mappings", "nothing", NULL};

const char *process_variable(const struct process *process, const char *name)
{
    return settings_get(&process->environment->variables, name);
}

const struct environment *process_last_environment(const struct process *process)
{
    const struct load *load =
        process->loads.count ? &process->loads.items[process->loads.count - 1] : NULL;
    const struct call *call =
        process->calls.count ? &process->calls.items[process->calls.count - 1] : NULL;
    if (call && (!load || call->start > load->start))
        return call->environment;
    return load && load->environment ? load->environment : process->environment;
}

bool ending_failed(const struct ending *ending)
{
    return ending->status != 0 || ending->signal != 0;
}

const char *ending_describe(const struct ending *ending, bool running)
{
    if (!ending->known)
        return running ? "still running" : "end unknown";
    return ending->signal ? text_format("killed by signal %d", ending->signal)
                          : text_format("exit %d", ending->status);
}

const struct process *trace_leader(const struct trace *trace)
{
    if (trace->launches.count)
        return trace->launches.items[0];
    /* A wrapper such as pyenv's or env ends by becoming the program that the user meant. */
    const struct process *leader = NULL;
    EACH (each, trace->processes)
        if (!leader || ((*each)->pid == leader->pid && text_equal((*each)->host, leader->host)))
            leader = *each;
    return leader;
}

const struct process *trace_process_of(const struct trace *trace, const struct watched *watched)
{
    const struct process *found = NULL;
    const struct process *root = trace->processes.items[0];
    EACH (each, trace->processes)
        if (text_equal((*each)->host, watched->watch->host)) {
            found = (*each)->pid == watched->pid ? *each : found;
            root = (*each)->pid == watched->watch->pid ? *each : root;
        }
    return found ? found : root;
}

const struct watch *trace_attachment(const struct trace *trace)
{
    const struct watch *latest = NULL;
    EACH (watch, trace->watches)
        if ((*watch)->attached && (!latest || (*watch)->start_us > latest->start_us))
            latest = *watch;
    return latest;
}

bool trace_watch_is_live(const struct trace *trace, const struct watch *watch)
{
    if (watch->ended && !watch->attached)
        return false;
    EACH (each, trace->processes)
        if ((*each)->running && text_equal((*each)->host, watch->host))
            return true;
    return false;
}

/* After an exec, the job's pid belongs to a later image. */
const struct ending *trace_ending(const struct trace *trace)
{
    return &trace_leader(trace)->ending;
}

const char *load_version(const struct process *process, const struct load *load)
{
    const struct copy *copy =
        catalog_find(load->real) ? facts_copy(process->facts, load->real) : NULL;
    return copy ? copy->version : copy_version_in_name(load->real);
}
