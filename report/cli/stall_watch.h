/* Says on stderr, while the job runs, what it is compiling. */
#ifndef REPORT_CLI_STALL_WATCH_H
#define REPORT_CLI_STALL_WATCH_H

#include "report/trace/launch.h"

struct stall_watch {
    int helper; /* its pid */
    int ticks;  /* an eventfd, so that the helper rests while the launcher is stopped */
};

/* Call it while this process has only one thread. */
struct stall_watch stall_watch_start(const struct launch *launch);

/* Call it about once a second. It never blocks. */
void stall_watch_tick(const struct stall_watch *watch);
void stall_watch_stop(const struct stall_watch *watch);

#endif
