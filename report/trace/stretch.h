/* What the samples of one process showed, with no gaps: who ran, by which calls, in what state. */
#ifndef REPORT_TRACE_STRETCH_H
#define REPORT_TRACE_STRETCH_H

#include <stdint.h>

#include "report/base/list.h"
#include "report/knowledge/activity.h"

/* The later one here explains better why a job took its time. */
enum thread_state {
    THREAD_UNKNOWN,
    THREAD_PROCESS, /* it waits for another process of this machine, as for a child or on a pipe */
    THREAD_WAITING, /* for a thread, a device or anything else */
    THREAD_SLEEPING,
    THREAD_SOCKET,
    THREAD_DISK,
    THREAD_COMPUTING,
    THREAD_STATE_COUNT,
};
extern const char *const thread_state_names[]; /* it ends with NULL */

struct python_function {
    const char *file, *function;
    const char *package; /* the top-level package or standard module; NULL for a script */
};

/* "torch: forward", or "train.py: main" */
const char *python_function_title(const struct python_function *function);

/* Whether it is neither in the standard library nor installed. */
bool python_function_is_users(const struct python_function *function);

/* Its length is measured. One that is long has its true place; short ones that alternated are
 * added up, and laid one after another over the moments that they shared. */
struct watched_stretch {
    int64_t start, ns;
    enum activity activity;
    enum thread_state state;
    const char *what; /* the host, the file, the collective or the kind of warm-up; else NULL */

    /* The innermost function outside the standard library, or of an import the innermost module.
     * NULL where no Python code ran. */
    const struct python_function *owner;

    /* The outermost first, without Python's import machinery and the middle of a deep stack. */
    LIST(const struct python_function *) path;
};

#endif
