/* What a process is doing, judged from its Python stacks. */
#ifndef REPORT_WATCH_PROCESS_DOING_H
#define REPORT_WATCH_PROCESS_DOING_H

#include <limits.h>

#include "report/trace/watch.h"
#include "report/watch/process/stacks.h"

struct doing {
    enum activity activity;
    const struct compiler *compiler; /* that compiles, or that waits */
    bool anew;                       /* it compiles what no cache held */
    bool uses_cache;                 /* it is in code that only a compiler with a cache reaches */
    compiler_set imported;           /* those whose modules are being imported */
    char what[PATH_MAX / 8];         /* the lock, the call or the package; empty if not known */
};

/* That of the thread whose activity counts. The entry points of `absent` are passed over. */
struct doing doing_judge(const struct stacks *stacks, int pid, const struct compiler *absent);

#endif
