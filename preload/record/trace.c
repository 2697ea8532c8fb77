#include "preload/record/trace.h"

#include "preload/base/environment.h"
#include "preload/base/hash.h"
#include "preload/base/large.h"
#include "preload/base/lock.h"
#include "preload/record/latest.h"
#include "preload/record/process.h"
#include "preload/record/trace_file.h"
#include "tracer/base/pages.h"
#include "tracer/format/header.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Nothing under it uses malloc, since a process that has crashed inside malloc takes it too. */
static struct lock trace_lock = LOCK_INITIALIZER;
static atomic_bool started;
static _Atomic int64_t last_id;
static int64_t origin; /* on the monotonic clock, the moment of header.start */
static struct header header;
static bool is_heard;

/* What the file last said of the process's surroundings. */
static struct {
    uint64_t fingerprint, variables, folder;
} written;

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t trace_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t trace_next_id(void)
{
    return ++last_id;
}

bool trace_is_started(void)
{
    return started;
}

static void set_origin(void)
{
    origin = trace_now();
    header.start = read_clock(CLOCK_REALTIME) / 1000;
}

void trace_start(int pid, bool heard)
{
    is_heard = heard;
    set_origin();
    header.ppid = getppid();
    trace_file_choose_folder(pid, header.start);
}

void trace_after_fork(int parent)
{
    lock_reset(&trace_lock);
    trace_file_after_fork();
    latest_after_fork();
    started = false;
    last_id = 0;
    header.ppid = parent;
    header.forked = true;
    set_origin();
}

void trace_begin_at(struct line *line, enum event_kind kind, int64_t now)
{
    int pid = process_identify(), tid = process_is_sandboxed() ? 0 : (int)syscall(SYS_gettid);
    line_begin(line, kind, pid, tid, now > origin ? now - origin : 0);
}

void trace_begin(struct line *line, enum event_kind kind)
{
    trace_begin_at(line, kind, trace_now());
}

static uint64_t hash_variables(char *const *environment)
{
    struct line line;
    line_begin(&line, EVENT_ENV, 0, 0, 0);
    header_write_environment(&line, environment);
    uint64_t hash = hash_bytes(0, line.text, line.length);
    line_release(&line);
    return hash;
}

static void begin_dropped(struct line *line, const char *reason)
{
    trace_begin(line, EVENT_DROPPED);
    line_string(line, "reason", reason);
}

static const char *current_folder(void)
{
    LARGE static char folder[PATH_MAX];
    return syscall(SYS_getcwd, folder, sizeof folder) > 0 && *folder == '/' ? folder : NULL;
}

static void append(struct line *line, bool replaceable)
{
    if (line_end(line)) {
        if (replaceable)
            latest_make_room(line->text, line->length);
        const char *reason = trace_file_append(line->text, line->length);
        if (reason) {
            line_release(line);
            begin_dropped(line, reason);
            line_end(line);
            trace_file_append_last(line->text, line->length);
        }
    }
    line_release(line);
}

static void start_file(void)
{
    if (started)
        return;
    started = true;
    trace_file_open(process_identify(), header.start);

    const char *folder = current_folder();
    header.cwd = folder;
    header.exe = *process_program() ? process_program() : NULL;
    header.argv = process_arguments();
    header.environment = environment_at_exec();
    struct line line;
    trace_begin_at(&line, EVENT_PROCESS, origin);
    header_write(&line, &header);
    line_flag(&line, "heard", is_heard);
    append(&line, false);

    written.fingerprint = 0;
    written.variables = hash_variables(header.environment);
    written.folder = hash_string(0, folder);
}

void trace_open(void)
{
    if (!started)
        trace_note_environment();
}

/* A copy of the library that stays out of the way has never been set up. */
static bool may_write(void)
{
    return process_known_pid() && !process_is_sandboxed();
}

static void write_line(struct line *line, bool replaceable)
{
    if (!may_write()) {
        line_release(line);
        return;
    }
    int saved = errno;
    lock_take(&trace_lock);
    start_file();
    append(line, replaceable);
    lock_release(&trace_lock);
    errno = saved;
}

void trace_write(struct line *line)
{
    write_line(line, false);
}

void trace_write_replaceable(struct line *line)
{
    write_line(line, true);
}

static void write_environment_if_changed(const char *folder)
{
    uint64_t fingerprint = environment_fingerprint(), folder_hash = hash_string(0, folder);
    /* There is no environment yet in a function of .preinit_array. */
    if (!environ || (fingerprint == written.fingerprint && folder_hash == written.folder))
        return;
    char **environment = environment_now();
    uint64_t variables = hash_variables(environment);
    if (environment && (variables != written.variables || folder_hash != written.folder)) {
        struct line line;
        trace_begin(&line, EVENT_ENV);
        line_string(&line, "cwd", folder);
        header_write_environment(&line, environment);
        append(&line, false);
    }
    pages_free(environment);
    written.fingerprint = fingerprint;
    written.variables = variables;
    written.folder = folder_hash;
}

void trace_note_environment(void)
{
    if (!may_write())
        return;
    int saved = errno;
    process_identify();
    lock_take(&trace_lock);
    start_file();
    write_environment_if_changed(current_folder());
    lock_release(&trace_lock);
    errno = saved;
}

void trace_reread_environment(void)
{
    lock_take(&trace_lock);
    written.fingerprint = 0;
    lock_release(&trace_lock);
}

void trace_end_early(const char *reason)
{
    struct line line;
    begin_dropped(&line, reason);
    lock_take(&trace_lock);
    append(&line, false);
    trace_file_close();
    lock_release(&trace_lock);
}
