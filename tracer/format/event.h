/* The words of the trace, shared by its writer and its reader. docs/trace-format.md has the fields.
 */
#ifndef TRACER_FORMAT_EVENT_H
#define TRACER_FORMAT_EVENT_H

#include <stdbool.h>

#define CUDATRACE_VERSION "0.3.0"
#define TRACE_FORMAT 1

enum event_kind {
    EVENT_PROCESS,
    EVENT_ENV,
    EVENT_EXIT,
    EVENT_DROPPED,
    EVENT_DLOPEN,
    EVENT_DLOPEN_END,
    EVENT_OBJECT,
    EVENT_REPEAT,
    EVENT_REDIRECT,
    EVENT_CALL,
    EVENT_CALL_END,
    EVENT_DRIVER,
    EVENT_GPU,
    EVENT_CACHE,
    EVENT_RUN,
    EVENT_RUN_END,
    EVENT_FACTS,
    EVENT_WATCH,
    EVENT_WATCHED,
    EVENT_SPAN,
    EVENT_STACK,
    EVENT_WATCH_END,
    EVENT_DLSYM,
    EVENT_BUILD,
    EVENT_COMPILER_CACHE,
    EVENT_BYTECODE,
    EVENT_RECOMPILE,
    EVENT_LOCK,
    EVENT_LOCK_GIVEN_UP,
    EVENT_STAND,
    EVENT_STAND_ON,
    EVENT_SAID,
    EVENT_CRASH,
    EVENT_KILLED,
    EVENT_WROTE_ON,
    EVENT_FUNCTION,
    EVENT_SAMPLES,
    EVENT_SOURCE,
};

enum outcome { OUTCOME_UNKNOWN, OUTCOME_LOADED, OUTCOME_FAILED, OUTCOME_UNFINISHED };

enum call_kind {
    CALL_OTHER,
    CALL_INIT,
    CALL_CONTEXT,
    CALL_MODULE,
    CALL_LINK,
    CALL_DRIVER_COMPILER,
    CALL_START,
    CALL_COMPILER,
    CALL_NVML,
    CALL_NCCL,
    CALL_KIND_COUNT,
};

/* That NVML or NCCL has started says nothing of CUDA's start, nor of a compile. */
static inline bool call_kind_is_aside(enum call_kind kind)
{
    return kind == CALL_NVML || kind == CALL_NCCL;
}

enum rung { RUNG_UNCHOSEN, RUNG_PLAIN, RUNG_RET, RUNG_INIT, RUNG_TAIL };

/* The last two are the answers of `which`. */
enum build_outcome { BUILD_FAILED, BUILD_NOT_STARTED, BUILD_NOT_FOUND, BUILD_FOUND };

enum redirect_action { REDIRECT_REFUSED, REDIRECT_REDIRECTED, REDIRECT_BLOCKED };

/* Each is indexed by its enum and ends with NULL. */
extern const char *const event_names[];
extern const char *const outcome_names[];
extern const char *const call_kind_names[];
extern const char *const rung_names[];
extern const char *const redirect_action_names[];
extern const char *const build_outcome_names[];

#endif
