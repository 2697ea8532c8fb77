/* The lines that speak of a call: in the trace (docs/trace-gpu-events.md), and on stderr. */
#ifndef PRELOAD_GPU_CALL_EVENTS_H
#define PRELOAD_GPU_CALL_EVENTS_H

#include "preload/gpu/module.h"
#include "tracer/format/event.h"

/* Its strings must last for ever. */
struct call_facts {
    const char *function, *library, *compiler;
    enum call_kind kind;
    unsigned sm;
    bool before_context; /* for tracer/gpu/compiler_entry.h */
    struct module module;
};

struct call_ending {
    int64_t time, cpu;
    bool has_result;
    int result;
    size_t gpu_free, gpu_total; /* 0 unless a start has failed, and the driver could tell */
};

void event_write_call(const struct call_facts *facts, int64_t id, int64_t parent, int64_t time);
void event_write_call_end(int64_t id, const struct call_ending *ending);

/* For CUDATRACE_LOG=loads. Returns whether the call was slow enough to get a line. */
bool log_slow_call(const struct call_facts *facts, int64_t nanoseconds);

#endif
