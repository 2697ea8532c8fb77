#include "tracer/format/event.h"

#include <stddef.h>

const char *const event_names[] = {
    [EVENT_PROCESS] = "process",
    [EVENT_ENV] = "env",
    [EVENT_EXIT] = "exit",
    [EVENT_DROPPED] = "dropped",
    [EVENT_DLOPEN] = "dlopen",
    [EVENT_DLOPEN_END] = "dlopen_end",
    [EVENT_OBJECT] = "object",
    [EVENT_REPEAT] = "repeat",
    [EVENT_REDIRECT] = "redirect",
    [EVENT_CALL] = "call",
    [EVENT_CALL_END] = "call_end",
    [EVENT_DRIVER] = "driver",
    [EVENT_GPU] = "gpu",
    [EVENT_CACHE] = "cache",
    [EVENT_RUN] = "run",
    [EVENT_RUN_END] = "run_end",
    [EVENT_FACTS] = "facts",
    [EVENT_WATCH] = "watch",
    [EVENT_WATCHED] = "watched",
    [EVENT_SPAN] = "span",
    [EVENT_STACK] = "stack",
    [EVENT_WATCH_END] = "watch_end",
    [EVENT_DLSYM] = "dlsym",
    [EVENT_BUILD] = "build",
    [EVENT_COMPILER_CACHE] = "compiler_cache",
    [EVENT_BYTECODE] = "bytecode",
    [EVENT_RECOMPILE] = "recompile",
    [EVENT_LOCK] = "lock",
    [EVENT_LOCK_GIVEN_UP] = "lock_given_up",
    [EVENT_STAND] = "stand",
    [EVENT_STAND_ON] = "stand_on",
    [EVENT_SAID] = "said",
    [EVENT_CRASH] = "crash",
    [EVENT_KILLED] = "killed",
    [EVENT_WROTE_ON] = "wrote_on",
    [EVENT_FUNCTION] = "function",
    [EVENT_SAMPLES] = "samples",
    [EVENT_SOURCE] = "source",
    NULL,
};

const char *const outcome_names[] = {"unknown", "loaded", "failed", "unfinished", NULL};

const char *const call_kind_names[] = {
    "other", "init",     "context", "module", "link", "driver_compiler",
    "start", "compiler", "nvml",    "nccl",   NULL,
};

const char *const rung_names[] = {"", "plain", "ret", "init", "tail", NULL};

const char *const redirect_action_names[] = {"refused", "redirected", "blocked", NULL};

const char *const build_outcome_names[] = {"failed", "not-started", "not-found", "found", NULL};
