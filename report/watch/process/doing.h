/* What a process is doing, judged from its Python stacks and from what its threads wait for. */
#ifndef REPORT_WATCH_PROCESS_DOING_H
#define REPORT_WATCH_PROCESS_DOING_H

#include <limits.h>

#include "report/trace/watch.h"
#include "report/watch/process/stacks.h"

enum { LONGEST_SUBJECT = PATH_MAX / 8 };

struct doing {
    enum activity activity;
    const struct compiler *compiler; /* that compiles, or that waits */
    bool anew;                       /* it compiles what no cache held */
    bool uses_cache;                 /* it is in code that only a compiler with a cache reaches */
    bool supervises;                 /* it is in code that waits for another process */
    compiler_set imported;           /* those whose modules are being imported */
    enum thread_state state;
    char sought[64]; /* the top-level package of the innermost import; empty if not known */
    size_t thread;   /* the index of the stack that tells this */
    char what[LONGEST_SUBJECT]; /* the lock, call, package, host or file; empty if not known */
};

/* By the stacks alone. Any thread may import, compile or start the GPU, but only the main and the
 * `leading` one say whether the job waits for a host, a file or its peers: others do that in the
 * background. The entry points of `absent` are passed over. */
struct doing doing_judge(const struct stacks *stacks, size_t leading, int pid,
                         const struct compiler *absent);

/* The frame that the sample is charged to, or NULL. */
const struct code_names *doing_owner(const struct doing *doing, const python_stack *stack);

/* The top-level package of a file that is not installed, or NULL for a script. */
const char *local_package_of(const char *file, int pid);

#endif
