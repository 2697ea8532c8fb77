#include "preload/ending/children.h"

#include "preload/arch/spare_stack.h"
#include "preload/record/process.h"
#include "preload/record/trace.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>

/* For each signal, so that a pool's many SIGTERMs leave room for the one SIGKILL. */
enum { MOST_OF_A_SIGNAL = 200 };

static atomic_uchar counts[NSIG];
static atomic_int last_pid; /* WNOWAIT tells of one child twice */

struct death {
    int pid, signal;
};

static void write_death(void *data)
{
    const struct death *death = data;
    struct line line;
    trace_begin(&line, EVENT_KILLED);
    line_number(&line, "child", death->pid);
    line_number(&line, "signal", death->signal);
    trace_write(&line);
}

/* SIGPIPE is how the start of a pipeline ends. */
void children_note_killed(int pid, int signal)
{
    if (signal == SIGPIPE || signal >= NSIG || counts[signal] >= MOST_OF_A_SIGNAL ||
        !process_is_own() || process_is_our_command() || atomic_exchange(&last_pid, pid) == pid)
        return;
    int saved = errno;
    counts[signal]++;
    spare_stack_run(write_death, &(struct death){pid, signal});
    errno = saved;
}

void children_after_fork(void)
{
    for (int signal = 0; last_pid && signal < NSIG; signal++)
        counts[signal] = 0;
    last_pid = 0;
}
