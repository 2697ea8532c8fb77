#include "preload/record/trace_file.h"

#include "preload/base/environment.h"
#include "preload/base/large.h"
#include "preload/base/output.h"
#include "preload/record/log.h"
#include "preload/record/process.h"
#include "preload/record/run_name.h"
#include "tracer/format/run_folder.h"
#include "tracer/gpu/catalog.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { DEFAULT_CAP_MB = 64, LAST_LINE_BYTES = 200, HIGH_DESCRIPTOR = 1000 };

static char *shared_entry; /* of the environment, where children must be told */
static const char *given_folder, *run_name;

LARGE static char folder[PATH_MAX], path[PATH_MAX];
static struct output file = {.descriptor = -1};
static bool created, writing, newly_opened;
static uint64_t size, cap;

/* Lines that wait for the program to have a descriptor to spare. */
LARGE static char backlog[8192];
static size_t backlog_length;

/* A relative folder is pinned now, since the program and its children may move. */
static void pin_given_folder(void)
{
    LARGE static char entry[PATH_MAX];
    char *value = stpcpy(entry, "CUDATRACE_DIR=");
    size_t room = sizeof entry - (size_t)(value - entry) - 1;
    size_t length = strlen(given_folder);
    if (length < room && getcwd(value, room - length)) {
        stpcpy(stpcpy(strchr(value, '\0'), "/"), given_folder);
        given_folder = value;
        shared_entry = entry;
    }
}

void trace_file_choose_folder(int pid, int64_t start)
{
    given_folder = setting("CUDATRACE_DIR");
    run_name = setting("CUDATRACE_RUN");
    if (given_folder && *given_folder != '/') {
        pin_given_folder();
    } else if (!given_folder && !(run_name && run_name_is_valid(run_name))) {
        static char entry[sizeof "CUDATRACE_RUN=" + RUN_NAME_SIZE] = "CUDATRACE_RUN=";
        char *name = strchr(entry, '\0');
        run_name_make(name, start, pid);
        run_name = name;
        shared_entry = entry;
    }
}

void trace_file_share_folder(void)
{
    if (shared_entry)
        environment_export(shared_entry);
}

static void close_file(void)
{
    if (output_is_intact(&file))
        close(file.descriptor);
    file.descriptor = -1;
}

/* Untranslated, since a translation may load a character set, and we hold the trace's lock. */
static const char *describe(int error)
{
    locale_t untranslated = newlocale(LC_ALL_MASK, "C", NULL);
    return untranslated ? strerror_l(error, untranslated) : "unknown error";
}

/* No reason is given where the process has outlived its run, whose folder is removed. */
static void stop(const char *reason)
{
    writing = false;
    close_file();
    if (reason)
        log_line(LOG_SUMMARY, "%s %s: %s",
                 created ? "the trace stops early in" : "cannot write a trace in", folder, reason);
}

static bool create_folder(void)
{
    if (!given_folder) {
        run_name = run_name_settle(run_name);
        return run_folder_create(folder, run_name, environment_at_exec());
    }
    snprintf(folder, sizeof folder, "%s", given_folder);
    return folder_create(given_folder);
}

static bool create_file(int pid, int64_t start)
{
    int descriptor = trace_file_create(path, folder, pid, start);
    return descriptor >= 0 && output_adopt(&file, descriptor);
}

void trace_file_open(int pid, int64_t start)
{
    const char *megabytes = setting("CUDATRACE_MAX_MB");
    long chosen = megabytes ? strtol(megabytes, NULL, 10) : 0;
    cap = (uint64_t)(chosen > 0 && chosen < INT_MAX ? chosen : DEFAULT_CAP_MB) << 20;
    size = backlog_length = 0;
    created = writing = create_folder() && create_file(pid, start);
    newly_opened = created;
    if (!created)
        stop(describe(errno));
}

static bool reopen(void)
{
    struct output opened;
    int descriptor = open(path, O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    file.descriptor = -1;
    if (descriptor < 0 || !output_adopt(&opened, descriptor))
        return false;
    if (opened.device != file.device || opened.inode != file.inode) {
        close(descriptor);
        errno = ESTALE;
        return false;
    }
    file = opened;
    newly_opened = true;
    return true;
}

/* Not in a program that could run short of descriptors. Nor in bash, which takes any that is closed
 * on exec for its own, and puts it back over a script's redirection of that number. */
static bool may_hold_descriptor(int lowest_free)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur > HIGH_DESCRIPTOR && (rlim_t)lowest_free < limit.rlim_cur / 2 &&
           !strstr(library_base_name(process_program()), "bash");
}

/* The program must get the numbers that it would untraced. So the descriptor is moved out of the
 * way, or else the file is opened for each line. Holding it is cheaper, above all over NFS, and
 * outlasts a change of user or of root. */
static void put_away(void)
{
    int opened = file.descriptor;
    file.descriptor =
        may_hold_descriptor(opened) ? fcntl(opened, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR) : -1;
    close(opened);
    newly_opened = false;
}

static bool add_to_backlog(const char *text, size_t length)
{
    if (length > sizeof backlog - backlog_length)
        return false;
    memcpy(backlog + backlog_length, text, length);
    backlog_length += length;
    return true;
}

static bool write_text(const char *text, size_t length)
{
    size += length;
    if (!output_is_intact(&file) && !reopen())
        return errno == EMFILE && add_to_backlog(text, length);
    if ((backlog_length && !output_write(&file, backlog, backlog_length)) ||
        !output_write(&file, text, length))
        return false;
    backlog_length = 0;
    if (newly_opened)
        put_away();
    return true;
}

const char *trace_file_append(const char *text, size_t length)
{
    if (!writing)
        return NULL;
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &limit);
    uint64_t needed = size + length + LAST_LINE_BYTES;
    const char *reason = needed > cap              ? "the file reached its cap (CUDATRACE_MAX_MB)"
                         : needed > limit.rlim_cur ? "the file reached the size limit (ulimit -f)"
                                                   : NULL;
    if (reason)
        stop(reason);
    else if (!write_text(text, length))
        stop(errno == ENOENT ? NULL : describe(errno));
    /* A write past the limit would raise SIGXFSZ. */
    return size > 0 && size + LAST_LINE_BYTES <= limit.rlim_cur ? reason : NULL;
}

void trace_file_append_last(const char *text, size_t length)
{
    write_text(text, length);
    close_file();
}

uint64_t trace_file_size(void)
{
    return size;
}

bool trace_file_cut(uint64_t new_size)
{
    if (!writing || backlog_length || !(output_is_intact(&file) || reopen()) ||
        ftruncate(file.descriptor, (off_t)new_size) != 0)
        return false;
    size = new_size;
    return true;
}

const char *trace_file_folder(void)
{
    return created ? folder : NULL;
}

void trace_file_close(void)
{
    close_file();
    writing = false;
}

void trace_file_after_fork(void)
{
    trace_file_close();
    created = false;
}
