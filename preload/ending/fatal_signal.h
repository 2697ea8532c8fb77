#ifndef PRELOAD_ENDING_FATAL_SIGNAL_H
#define PRELOAD_ENDING_FATAL_SIGNAL_H

#include <signal.h>

/* What our handler was given. */
struct fatal_signal {
    int number;
    const siginfo_t *details;
    ucontext_t *context;
    const void *trampoline; /* where every handler returns to */
};

#endif
