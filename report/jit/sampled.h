/* What the watcher's spans say about compiles, and on whose behalf a timed compiler worked. */
#ifndef REPORT_JIT_SAMPLED_H
#define REPORT_JIT_SAMPLED_H

#include "report/base/map.h"
#include "report/trace/trace.h"

struct sampled {
    LIST(const struct watched *) compiling; /* the processes with a span of compiling */
    struct map by_pid, by_compiler, by_owner;
    bool job_failed; /* a compile may then have stopped before it came to any new work */
};

struct sampled sampled_index(const struct trace *trace);

/* Whether nearly all that this compiler did was to take results from its cache. */
bool sampled_is_warm(const struct sampled *sampled, const char *compiler);

struct driving_compiler {
    const char *name; /* NULL if none is known */
    bool sampled;     /* a span of it holds the call */
};

/* The compiler, such as Triton, for which this call of ptxas, nvcc or NVRTC was made. */
struct driving_compiler sampled_driving(struct sampled *sampled, const struct process *process,
                                        const struct call *call);

#endif
