/* The hooks of the wait family, which tell of children that were killed. */
#include "preload/ending/children.h"
#include "preload/entry/hook.h"

#include <sys/resource.h>
#include <sys/wait.h>

/* A caller that asks for no status is lent a place for one. */
#define WAIT(call)                                                                                 \
    int spare = 0;                                                                                 \
    status = status ? status : &spare;                                                             \
    pid_t child = call;                                                                            \
    if (child > 0 && WIFSIGNALED(*status))                                                         \
        children_note_killed(child, WTERMSIG(*status));                                            \
    return child

LIBC_HOOK(pid_t, wait, int *status)
{
    WAIT(NEXT(wait)(status));
}

LIBC_HOOK(pid_t, waitpid, pid_t pid, int *status, int options)
{
    WAIT(NEXT(waitpid)(pid, status, options));
}

LIBC_HOOK(pid_t, wait3, int *status, int options, struct rusage *usage)
{
    WAIT(NEXT(wait3)(status, options, usage));
}

LIBC_HOOK(pid_t, wait4, pid_t pid, int *status, int options, struct rusage *usage)
{
    WAIT(NEXT(wait4)(pid, status, options, usage));
}

LIBC_HOOK(int, waitid, idtype_t kind, id_t id, siginfo_t *details, int options)
{
    int result = NEXT(waitid)(kind, id, details, options);
    if (result == 0 && details && details->si_pid > 0 &&
        (details->si_code == CLD_KILLED || details->si_code == CLD_DUMPED))
        children_note_killed(details->si_pid, details->si_status);
    return result;
}
