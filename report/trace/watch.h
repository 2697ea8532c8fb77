/* What `run` or `attach` saw of a job from outside. Times are nanoseconds since the watch began. */
#ifndef REPORT_TRACE_WATCH_H
#define REPORT_TRACE_WATCH_H

#include <stdint.h>

#include "report/base/list.h"

#include "report/machine/jit_facts.h"
#include "report/trace/source.h"
#include "report/trace/stand.h"
#include "report/trace/stretch.h"

/* Why a process's stacks were not read. */
enum obstacle {
    OBSTACLE_NONE,
    OBSTACLE_UNKNOWN_PYTHON,
    OBSTACLE_OTHER_USER,
    OBSTACLE_NOT_DUMPABLE,
    OBSTACLE_YAMA_DESCENDANTS, /* kernel.yama.ptrace_scope is 1, */
    OBSTACLE_YAMA_ADMIN,       /* 2 */
    OBSTACLE_YAMA_NEVER,       /* or 3 */
    OBSTACLE_REFUSED,          /* for another reason */
};

/* It is indexed by its enum and ends with NULL. */
extern const char *const obstacle_names[];

struct watched_span {
    int64_t start, ns;
    int64_t anew_ns; /* how much of a compile is known to be for what no cache held */
    enum activity activity;
    const char *compiler; /* that compiles, or that waits; else NULL */
    const char *what;     /* the lock, call, package, host or file; NULL if not known */
    bool unfinished;      /* it went on when the watch last looked */
    bool cut;             /* its process ended in it */
};

struct watched_frame {
    const char *file, *function;
    int64_t line; /* 0 if it is not known */
};
typedef LIST(struct watched_frame) watched_stack; /* the innermost frame first */

struct watched_cache {
    struct cache_use use;
    int64_t at;
};

/* The later one here explains a wait better. */
enum lock_holder {
    HOLDER_UNKNOWN, /* there may be one on another host */
    HOLDER_NOBODY,
    HOLDER_HIDDEN, /* a process that cannot be seen from here */
    HOLDER_PROCESS,
};
enum holder_progress { WORK_UNKNOWN, WORK_BUSY, WORK_IDLE, WORK_STOPPED };

/* The lock of one wait, as it was last seen. It is saved: add fields, never rename them. */
struct watched_lock {
    int64_t from;     /* the start of that wait's span */
    const char *path; /* NULL if it was not found */
    text_list others; /* that it could be as well */
    bool by_existing; /* it is a file that counts by being there, and no lock of the kernel's */
    int64_t made;     /* such a file's time, in microseconds since 1970 */
    bool own_mounts;  /* the process sees other files than cudatrace does */
    bool shared_disk;
    bool in_background; /* it is not the main thread that waits */
    enum lock_holder holder;

    /* Of HOLDER_PROCESS. */
    int64_t pid, descriptor;
    const char *program;
    bool in_job;
    enum holder_progress work;
    int64_t idle_since;

    bool given_up; /* the wait ended with the lock still held */
};
extern const struct schema watched_lock_schema;

/* One process image that runs Python or a compiler, or that took some time. */
struct watched {
    const struct watch *watch;
    int pid, ppid;
    const char *program;
    const char *python; /* "3.12"; NULL for another program, or where it is not known */
    enum obstacle obstacle;
    LIST(struct watched_span) spans; /* in order, never overlapping, and none of ACTIVITY_OTHER */
    LIST(struct watched_stretch) stretches; /* likewise, but of all its time; none in old traces */

    LIST(struct watched_cache) caches;   /* in order */
    LIST(struct watched_lock) locks;     /* likewise, one for each wait that was looked into */
    LIST(struct watched_source) sources; /* likewise */

    LIST(struct bytecode_use) bytecode; /* one for each root */
    LIST(struct recompile) recompiles;
    stand_list stands; /* in order; none unless it is a rank */

    /* As `attach` left it. */
    const char *state; /* the kernel's: "running", "sleeping", ...; NULL if not looked at */
    double cpu_share;  /* of one core, while it was watched */
    LIST(watched_stack) stacks; /* the main thread's first */
};

struct watch {
    const char *host;
    int pid;          /* of the job's first process */
    int64_t start_us; /* since 1970 */
    int64_t latest;
    bool attached; /* the job was running already */
    bool ended;
    LIST(struct watched *) processes;
};

/* The compiler's name for a compile, and `what` for anything else. */
const char *watched_span_subject(const struct watched_span *span);

/* The package of an import; the host, file or collective of a phase that has one; and else the
 * owner with its function, or the program. NULL only for an import. */
const char *watched_stretch_subject(const struct watched *watched,
                                    const struct watched_stretch *stretch);

/* The span that it was in when the watch last looked, or NULL. */
const struct watched_span *watched_current_span(const struct watched *watched);

/* The place of the first stretch that ends after that time since 1970, or else their count. */
size_t watched_stretch_after(const struct watched *watched, int64_t time_us);

/* Whether the span goes on, or was ended only by the end of the job. */
bool watched_span_is_last(const struct watched *watched, const struct watched_span *span);

#endif
