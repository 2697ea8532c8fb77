#include "report/diagnose/outcome/fate.h"

#include <signal.h>

enum { SHELL_SIGNAL_BASE = 128 };

/* A process that is killed writes no ending. Its job's is then the best that is known. */
static struct ending ending_of(const struct trace *trace, const struct process *process)
{
    if (process->ending.known || process->running || trace->launches.count > 1)
        return process->ending;
    struct ending job = *trace_ending(trace);
    if (job.status > SHELL_SIGNAL_BASE && job.status < SHELL_SIGNAL_BASE + NSIG)
        job.signal = job.status - SHELL_SIGNAL_BASE;
    job.known = false;
    return job;
}

struct fate fate_find(const struct trace *trace, const struct process *process)
{
    struct fate fate = {trace, process, .ending = ending_of(trace, process)};
    const struct ending *job = trace->launches.count > 1 ? &fate.ending : trace_ending(trace);
    fate.job_succeeded = job->known && !ending_failed(job);
    return fate;
}
