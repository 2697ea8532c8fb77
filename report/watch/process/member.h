/* One process of the job that is watched. Times are nanoseconds since the watch began. */
#ifndef REPORT_WATCH_PROCESS_MEMBER_H
#define REPORT_WATCH_PROCESS_MEMBER_H

#include "report/watch/process/image.h"
#include "report/watch/process/source_watch.h"
#include "report/watch/process/tally.h"
#include "report/watch/process/waste.h"

struct open_span {
    struct doing doing;
    int64_t start, anew_ns;
    int64_t written; /* how far the trace has it, or 0 */
};

enum { MOST_COMPILERS = sizeof(compiler_set) * CHAR_BIT };

/* What caches.c remembers. */
struct cache_watch {
    compiler_set imported, ran, built, in_code;
    int64_t next_look, pause;
    uint64_t written[MOST_COMPILERS]; /* a hash of each one's last line */
    struct bytecode_watch bytecode;
    struct recompile_watch recompiles;
};

/* What locks/ remembers of the present wait. */
struct lock_watch {
    int64_t from, next_look, looked_at;
    char path[PATH_MAX];
    int holder, descriptor;
    int64_t cpu_ns, idle_since; /* of the holder */
    uint64_t written;
};

/* What ranks/ remembers. */
struct rank_identity {
    bool known;
    int variable;  /* one more than the rank that its variables give, or 0 */
    bool numbered; /* that is its own, and not its parent's too */
    int world_size;
    enum rank_link link;
    char master[NAME_MAX];
};

struct stand_watch {
    struct rank_identity identity;
    bool joined;             /* it has been seen to wait for other ranks */
    bool is_rank, bystander; /* what the roll calls have taken it for */
    int64_t since;           /* it has not moved since */
    int64_t counted_at, wakeups, written;
    bool noted; /* the trace has the present stand */
    int64_t stands, confirmed_at, next_call;
};

/* What native_threads.c remembers. */
struct reader_watch {
    int tid;
    int64_t progress, next_search;
};

struct member {
    struct member *next;
    struct member *parent; /* its nearest ancestor that still lives, or NULL */
    int pid, ppid;
    int64_t born;

    struct image image;
    bool announced; /* the trace has the line about this image */

    /* Where the program is one that compilers run. */
    const struct compiler *tool_of; /* by its name and arguments */
    bool delegated;                 /* an ancestor's span covers its work */
    bool tool_runs;                 /* such a descendant was seen since the last sample */

    int64_t cpu_ns, read_at; /* when it was last looked into */
    double cpu_share;        /* of one core, since the look before */
    unsigned handle_offset;  /* what thread_ids.c has learnt of its Python, or 0 */
    int64_t first_cpu_ns, first_read_at;
    int64_t known_until; /* what it was doing is known up to here */
    bool stack_anew;     /* its last stacks showed a compile of what no cache held */
    struct open_span span;
    struct tally tally;
    struct cache_watch caches;
    struct lock_watch lock;
    struct stand_watch stand;
    struct source_watch sources;
    struct reader_watch readers;
};

/* The nearest ancestor that is compiling, or NULL. */
struct member *member_compiling_ancestor(const struct member *member);

#endif
