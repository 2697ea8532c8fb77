#include "preload/ending/dispositions.h"

#include "preload/base/environment.h"
#include "preload/base/real.h"
#include "preload/ending/crash.h"
#include "preload/record/process.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel's code for a memory error that no instruction has met yet. glibc 2.17 lacks the name.
 */
#ifndef BUS_MCEERR_AO
#define BUS_MCEERR_AO 5
#endif

static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
enum { SIGNAL_COUNT = sizeof signals / sizeof *signals };

/* SIG_DFL comes with flags and a mask, which the program can read back. */
static struct hidden {
    int flags;
    unsigned long mask;
    void (*restorer)(void);
} hidden[SIGNAL_COUNT];
static atomic_bool standing_in;

static struct hidden *hidden_for(int signal)
{
    for (size_t i = 0; i < SIGNAL_COUNT; i++)
        if (signals[i] == signal)
            return &hidden[i];
    return NULL;
}

/* A fault happens again when the handler returns, so the core file and the kernel's log get it
 * unchanged. Any other signal is sent again with its own details, and arrives at that return. */
static void on_signal(int signal, siginfo_t *details, void *context)
{
    int saved = errno, pid = getpid(), thread = (int)syscall(SYS_gettid);
    bool was_sent =
        details->si_code <= 0 || (signal == SIGBUS && details->si_code == BUS_MCEERR_AO);
    /* A container's first process does not die of a signal that is sent to it. */
    if (!(pid == 1 && was_sent && !(signal == SIGABRT && details->si_code == SI_TKILL))) {
        crash_record(&(struct fatal_signal){signal, details, context, __builtin_return_address(0)});
        __sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        if (was_sent && syscall(SYS_rt_tgsigqueueinfo, pid, thread, signal, details) != 0)
            syscall(SYS_tgkill, pid, thread, signal);
    }
    errno = saved;
}

static void stand_in(int signal)
{
    struct sigaction ours = {.sa_sigaction = on_signal,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    struct sigaction found;
    sigfillset(&ours.sa_mask);
    if (__sigaction(signal, NULL, &found) != 0 || found.sa_handler != SIG_DFL)
        return;
    *hidden_for(signal) = (struct hidden){found.sa_flags, *found.sa_mask.__val, found.sa_restorer};
    /* Another thread may have set a handler in between. */
    if (__sigaction(signal, &ours, &found) == 0 && found.sa_handler != SIG_DFL)
        __sigaction(signal, &found, NULL);
}

void disposition_hide(int signal, struct sigaction *action)
{
    const struct hidden *was = hidden_for(signal);
    if (!was || action->sa_sigaction != on_signal)
        return;
    action->sa_handler = SIG_DFL;
    action->sa_flags = was->flags;
    *action->sa_mask.__val = was->mask;
    action->sa_restorer = was->restorer;
}

void disposition_changed(int signal)
{
    int saved = errno;
    if (standing_in && hidden_for(signal) && process_is_own())
        stand_in(signal);
    errno = saved;
}

void dispositions_start(void)
{
    standing_in = !setting_is_off("CUDATRACE_CRASH_HOOKS");
    for (size_t i = 0; standing_in && i < SIGNAL_COUNT; i++)
        stand_in(signals[i]);
}

void dispositions_stop(void)
{
    standing_in = false;
    for (size_t i = 0; i < SIGNAL_COUNT; i++) {
        struct sigaction found;
        if (__sigaction(signals[i], NULL, &found) == 0 && found.sa_sigaction == on_signal) {
            disposition_hide(signals[i], &found);
            __sigaction(signals[i], &found, NULL);
        }
    }
}
