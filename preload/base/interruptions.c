#include "preload/base/interruptions.h"

#include "preload/base/real.h"

#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

#define BIT(signal) (1UL << ((signal)-1))

/* A fault cannot wait. Nor can the signals with which collectors stop every thread, SIGPWR and the
 * real-time ones: we may be waiting for a thread that is already stopped. */
static const unsigned long held_signals =
    (BIT(32) - 1) & ~(BIT(SIGSEGV) | BIT(SIGBUS) | BIT(SIGFPE) | BIT(SIGILL) | BIT(SIGTRAP) |
                      BIT(SIGSYS) | BIT(SIGPWR));

/* What the program had. */
static __thread struct {
    unsigned long blocked;
    int cancel_state;
    bool held;
} thread;

/* The system call, since libc's own may be replaced by a tool that is calling us to set itself up.
 */
bool interruptions_hold(void)
{
    if (thread.held)
        return false;
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &held_signals, &thread.blocked, sizeof held_signals);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &thread.cancel_state);
    thread.held = true;
    return true;
}

bool interruptions_allow(void)
{
    if (!thread.held)
        return false;
    unsigned long blocked = thread.blocked;
    int cancel_state = thread.cancel_state;
    thread.held = false;
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &blocked, NULL, sizeof blocked);
    pthread_setcancelstate(cancel_state, &cancel_state);
    return true;
}

static bool is_programs_handler(uintptr_t handler)
{
    extern const char __ehdr_start[] __attribute__((visibility("hidden")));
    extern const char __etext[] __attribute__((visibility("hidden")));
    return handler != (uintptr_t)SIG_DFL && handler != (uintptr_t)SIG_IGN &&
           (handler < (uintptr_t)__ehdr_start || handler >= (uintptr_t)__etext);
}

/* The kernel blocks a signal while its handler runs. */
bool interruptions_in_handler(void)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (thread.blocked & BIT(number) && __sigaction(number, NULL, &action) == 0 &&
            is_programs_handler((uintptr_t)action.sa_handler))
            return true;
    }
    return false;
}
