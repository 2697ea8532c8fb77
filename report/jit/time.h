/* How long a job spent compiling, and on what. Each figure is wall time: a moment counts once,
 * however many threads and processes were compiling in it. */
#ifndef REPORT_JIT_TIME_H
#define REPORT_JIT_TIME_H

#include "report/jit/modules.h"
#include "report/jit/share.h"

/* The innermost call that a thread never returned from, or the longest that it waited in. */
struct jit_call {
    const struct process *process;
    const struct call *call;
    const char *owner;
    double seconds;
    enum timing_method method;
};

/* Seconds since the `origin_us` of its jit_time. */
struct jit_stretch {
    double start, end;
    const struct jit_share *culprit;
};

/* A compile that a process was in when the watcher last saw it. */
struct jit_open_span {
    const struct watched *watched;
    const struct watched_span *span; /* NULL if there is none */
};

struct jit_time {
    int64_t origin_us; /* since 1970 */
    struct jit_share all, driver, module_loads;
    struct jit_share cold; /* all but the time of compilers that were warm */
    struct jit_share by_method[METHOD_COUNT];
    share_list
        by_library; /* the driver's time by the code's owner, another compiler's by its file */
    share_list by_compiler, by_client;
    share_list by_culprit; /* as by_client, but a ptxas or NVRTC counts for whoever drove it */
    LIST(struct jit_stretch) compiles; /* of a job that was watched */
    struct jit_open_span open_span;
    struct modules modules;
    LIST(struct jit_call) unfinished;
    struct jit_call longest_wait;
    const struct process *heaviest; /* the one that kept the driver compiling longest, or NULL */
};

struct jit_time *jit_time_measure(const struct trace *trace);
struct jit_time *jit_time_of(const struct process *process);

#endif
