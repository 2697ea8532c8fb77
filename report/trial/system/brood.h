/* The processes that a command of ours has started, wherever they have gone since. */
#ifndef REPORT_TRIAL_SYSTEM_BROOD_H
#define REPORT_TRIAL_SYSTEM_BROOD_H

#include <stdint.h>
#include <sys/types.h>

#include "report/base/list.h"

/* Its value names the workspace, so that it marks the processes of one `fix` alone. */
#define BROOD_VARIABLE "CUDATRACE_TRIAL"

/* A process belongs if it is in that session, or has the mark in its environment. */
struct brood {
    pid_t session; /* or 0 */
    const char *mark;
    int64_t since_us;
};

struct brood_work {
    double cpu_seconds;
    int64_t bytes; /* read and written */
    bool listens;  /* on a TCP port */
    bool has_ranks;
};

struct brood_work brood_work(const struct brood *brood);

/* Gives the number of processes that got it. */
size_t brood_signal(const struct brood *brood, int number);
void brood_kill(const struct brood *brood);

#endif
