/* A trace in memory. Times are nanoseconds since the process's `start`. Equal texts share one
 * copy, and so do equal environments, so that a thousand ranks cost little more than one. */
#ifndef REPORT_TRACE_TRACE_H
#define REPORT_TRACE_TRACE_H

#include "report/base/text.h"
#include "report/machine/facts.h"
#include "report/packages/job.h"
#include "report/trace/log.h"
#include "report/trace/watch.h"
#include "report/words/statement.h"
#include "tracer/format/event.h"

enum { NOT_KNOWN = -1 };

/* How the loader ends a program that lacks a library or a symbol. */
enum { EXIT_LOADER = 127 };

struct environment {
    setting_list variables;
    const char *cwd;
};

struct load {
    const char *requested, *requester;
    const char *path; /* the loader's name for the file */
    const char *real; /* with links resolved */
    const char *error;
    const struct environment *environment; /* at the time of the call */
    int64_t start;
    int64_t ns; /* of the first call, or NOT_KNOWN */
    int64_t repeat_ns, count;
    int id;     /* 0 for a dependency */
    int parent; /* the dlopen that it is part of; 0 at start-up or for none */
    int tid, flags;
    enum outcome outcome;
    bool needed; /* it arrived as a dependency, not by dlopen */
    bool redirected, blocked;
};

struct redirect {
    const char *name, *requester, *target, *source, *reason;
    enum redirect_action action;
    int load;
    bool needed;
};

/* See docs/trace-gpu-events.md. */
struct call {
    const char *function, *compiler, *library, *owner, *images, *fit;
    const struct environment *environment;
    int64_t start;
    int64_t ns, cpu_ns; /* NOT_KNOWN while it is unfinished */
    int64_t repeat_ns, repeat_cpu_ns, repeat_wall_ns, count;
    int64_t ptx_bytes;
    int64_t gpu_free, gpu_total; /* in bytes, when a start failed; the second is 0 if not known */
    int id, parent, tid, module;
    int result; /* 0 also where there is none */
    int ptx_isa, sm;
    bool before_context;
    enum call_kind kind;
};

static inline bool call_succeeded(const struct call *call)
{
    return call->ns != NOT_KNOWN && !call->result;
}

struct cache_size {
    const char *path, *when;
    int64_t bytes, files, writable; /* or NOT_KNOWN */
    int64_t file_system;
};

/* A dlsym that found nothing in a GPU library. */
struct failed_lookup {
    const char *function, *library, *requester;
    int64_t time;
    bool error_read; /* the program asked dlerror for the reason */
};

/* What became of a compiler, a linker or ninja: this process, or the one that it was to find. */
struct build_event {
    const char *program;
    enum build_outcome outcome;
    text_list includes, may_include; /* the headers that its source names */
};

/* Lines that the process wrote, and that read as a failure. */
struct said {
    const char *text;
    int64_t time;
    int descriptor;
    bool unmarked; /* it was kept only for the traceback or the failure that came next */
    int id;        /* its parts share this, and are joined in `whole` */
    struct buffer whole;
};

/* A death by SIGSEGV or its like. It has no stack where another process sent the signal. */
struct crash {
    int signal;
    int64_t time;
    const char *library; /* the first on the stack that is not the C or C++ runtime, or NULL */
    text_list libraries; /* all of them, the innermost first */
    frame_list frames;   /* Python's, of that thread */
};

/* A child whose death by a signal its parent learnt of. */
struct killed_child {
    int pid, signal;
    int64_t time;
    const struct process *image; /* NULL if it left no trace of its own, as cc1plus does not */
};

struct ending {
    bool known;
    int status, signal;
    const char *error; /* why it could not be started */

    /* Of a job that failed under `run`. */
    bool kills_counted;
    int oom_kills;      /* while it ran, in its cgroup or else on its machine */
    int64_t peak_bytes; /* the most memory that one of its processes had */
};

/* How `attach` learnt the libraries of a process that had no trace of its own. */
enum snapshot_source { SNAPSHOT_NONE, SNAPSHOT_LINK_MAP, SNAPSHOT_MAPPINGS, SNAPSHOT_NOTHING };
extern const char *const snapshot_source_names[];

/* How the kernel marks a file that has been removed or replaced since it was opened. */
#define REMOVED_FILE_ENDING " (deleted)"

/* One process image: after an exec, the same pid is a second one. */
struct process {
    const char *host, *exe, *arch, *libc;
    text_list argv;
    const struct environment *environment; /* at exec; never NULL */
    int pid, ppid, uid;
    int rank;         /* or NOT_KNOWN */
    int64_t start_us; /* since 1970 */
    int64_t latest;   /* the last moment at which it is known to have been alive */
    bool forked;
    bool running;       /* when the facts were gathered */
    bool launched;      /* it is the job that `cudatrace run` started */
    bool has_settings;  /* which only such a process has, and not in a trace before 0.3.0 */
    text_list settings; /* see settings.h */
    bool traced;        /* false if only the launcher saw it */
    bool replaced;      /* it became a program that left no trace, whose `ending` it has */
    enum snapshot_source snapshot;
    bool other_root; /* it sees other files than `attach` did, as in a container */
    struct ending ending;
    const struct process *parent; /* the traced image that it inherits from by fork: see link.c */
    const struct process *successor; /* the image that it became by exec, likewise */
    const struct facts *facts;       /* of its host; NULL if there are none */

    LIST(struct load) loads; /* in the order of their beginnings */
    LIST(struct redirect) redirects;
    LIST(struct call) calls;
    LIST(struct gpu) gpus;
    LIST(struct cache_size) cache_sizes;
    LIST(struct failed_lookup) failed_lookups;
    bool heard;       /* its last words were listened for, so that silence means something */
    int64_t wrote_on; /* much ordinary output followed all that it said before this time */
    bool called_exit; /* which a Python does not that ends of an uncaught exception */
    LIST(struct said) said;
    int64_t open_files, address_space, locked_memory; /* its limits then; all 0 if not known */
    statement_list statements;                        /* what `said` holds, in order */
    LIST(struct killed_child) killed_children;
    const struct crash *crash;       /* NULL in most */
    const struct build_event *build; /* NULL in most */
    const char *driver;              /* the file */
    int64_t judged_sm; /* in a copy that is judged for another of its GPUs, that one's; else 0 */
    int driver_api;    /* 12090 is CUDA 12.9; 0 if not known */

    const struct log_file *log_file; /* NULL unless the trace was made from logs */
    const char *speaker;             /* what the prefix of its lines there calls it, or NULL */
};

/* Something that is missing from the trace. */
struct gap {
    const char *file;
    int64_t line, count;
    const char *reason;
};

/* One look at a host, which a `facts` line records. */
struct gathered {
    const struct facts *facts;
    const char *host;
    int64_t at_us;
    json_t *running; /* an array of the pids of the job that were alive */
};

struct trace {
    text_list files;
    LIST(struct process *) processes; /* by their start */
    LIST(struct process *) launches;  /* the `run` lines, which name the commands as typed */
    LIST(struct watch *) watches;     /* one for each `run` or `attach` that sampled the job */
    LIST(struct gap) gaps;
    LIST(struct gathered) fresh_facts; /* which the files do not hold yet */
    json_t *prediction;                /* the lines of a predicted trace, which has no file */
    bool predicted;                    /* nothing ran: `doctor` worked it out from the files */
    bool other_gpu;           /* it was predicted for a GPU that this machine need not have */
    const char *other_driver; /* likewise, the version of a driver; else NULL */
    struct log *log;          /* NULL unless it was made from logs */
};

/* A variable as it was at exec. */
const char *process_variable(const struct process *process, const char *name);

/* As it was at its last load or call: a program may set variables, and change its folder, while it
 * runs. */
const struct environment *process_last_environment(const struct process *process);

bool ending_failed(const struct ending *ending);

/* "exit 0", "killed by signal 9", "still running" */
const char *ending_describe(const struct ending *ending, bool running);

/* The process that stands for the whole job, or NULL in an empty trace. */
const struct process *trace_leader(const struct trace *trace);

/* The traced image with that pid, or else that of the job: a worker may leave no file. */
const struct process *trace_process_of(const struct trace *trace, const struct watched *watched);

/* The latest watch of `attach`, or NULL. */
const struct watch *trace_attachment(const struct trace *trace);

/* Whether the job went on when the trace was last added to. */
bool trace_watch_is_live(const struct trace *trace, const struct watch *watch);

/* The ending of the job as a whole. */
const struct ending *trace_ending(const struct trace *trace);

/* Whether the facts about a failure are worth gathering: the job failed, or it is a script whose
 * last run of some program did. A script has the status of its last command, such as `tee`. */
bool trace_may_have_failed(const struct trace *trace);

bool program_is_shell(const char *path);

/* The exact version of what a load found, or NULL. */
const char *load_version(const struct process *process, const struct load *load);

#endif
