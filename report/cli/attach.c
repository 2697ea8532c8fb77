#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report/base/clock.h"
#include "report/base/disk.h"
#include "report/cli/command.h"
#include "report/cli/open_trace.h"
#include "report/cli/output_name.h"
#include "report/cli/report_formats.h"
#include "report/redact/redact.h"
#include "report/trace/save.h"
#include "report/watch/process/procfs.h"
#include "report/watch/snapshot.h"
#include "report/watch/watcher.h"

enum { LONGEST_WATCH = 7 * 24 * 3600 };

static struct watcher *volatile interruptible;

/* A thread stands for its process, since top and htop list threads too. */
static bool pid_parse(const char *word, int *pid, struct failure *failure)
{
    enum { MOST_DIGITS = 9 };
    if (!*word || strlen(word) > MOST_DIGITS || word[strspn(word, "0123456789")])
        return fail(failure, "'%s' is not a process id. To find one: pgrep -a python", word);
    if (!procfs_is_ours())
        return fail(failure, "/proc does not show the processes of this namespace");
    struct procfs_status status;
    *pid = procfs_process_of((int)strtol(word, NULL, 10));
    if (!procfs_status(*pid, &status))
        return fail(failure, "there is no process %s here. To find one: pgrep -a python", word);
    return !strchr("ZX", status.state) || fail(failure, "process %d has ended", *pid);
}

static bool seconds_parse(const char *word, double *seconds, struct failure *failure)
{
    char *rest;
    *seconds = strtod(word, &rest);
    return (*word && !*rest && *seconds >= 0 && *seconds <= LONGEST_WATCH) ||
           fail(failure, "--seconds takes a number from 0 to %d, not '%s'", LONGEST_WATCH, word);
}

static void watch_interrupt(int number)
{
    (void)number;
    watcher_ask_to_stop(interruptible);
}

static void job_watch(int pid, double seconds, int file)
{
    interruptible = watcher_start(&(struct watch_order){
        pid, file, clock_ns(CLOCK_REALTIME) / 1000, clock_ns(CLOCK_MONOTONIC), .attached = true});
    struct sigaction before;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = watch_interrupt}, &before);
    watcher_wait(interruptible, seconds);
    sigaction(SIGINT, &before, NULL);
    watcher_stop(interruptible);
}

/* The libraries are listed twice, since the job may load more, or end, while it is watched. The
 * watcher has a file of its own, to which it may still write after a read that hung. */
static bool job_record(int pid, double seconds, text_list *files, struct failure *failure)
{
    int spans = disk_memory_file(), processes = disk_memory_file();
    if (spans < 0 || processes < 0)
        return fail_errno(failure, "make", "a trace in memory");
    json_t *first = snapshot_take(pid);
    if (!json_object_size(first))
        return fail(failure, "process %d has ended, or does not answer", pid);
    job_watch(pid, seconds, spans);
    json_t *last = snapshot_take(pid);
    bool written = snapshots_write(first, last, processes, files);
    json_decref(first);
    json_decref(last);
    if (lseek(processes, 0, SEEK_CUR) > 0)
        texts_add(files, disk_path_of(processes));
    texts_add(files, disk_path_of(spans));
    return written || fail_errno(failure, "write", "a trace in memory");
}

static int attach_run(const struct options *options)
{
    const char *output = option_value(options, OPTION_OUTPUT);
    struct failure failure;
    struct trace trace;
    text_list files = {0};
    double seconds;
    int pid = 0;
    if (!pid_parse(options->operands.items[0], &pid, &failure) ||
        !seconds_parse(text_or(option_value(options, OPTION_SECONDS), "2"), &seconds, &failure) ||
        !output_check(output, &failure) || !job_record(pid, seconds, &files, &failure) ||
        !open_trace(&trace, &files, &options->values[OPTION_SEARCH], &failure) ||
        (option_value(options, OPTION_REDACT) && !trace_redact(&trace, &failure)) ||
        (output && !trace_save(&trace, output_name(output, pid), &failure)))
        return command_complain("%s", failure.message);

    const struct diagnosis *diagnosis = diagnose(&trace);
    report_print(stdout, diagnosis, options);
    return diagnosis->counts[SEVERITY_ERROR] ? EXIT_FOUND : EXIT_FINE;
}

const struct command command_attach = {
    .name = "attach",
    .operands = "PID",
    .summary = "Report on a process that is running already",
    .details = "It shows which GPU libraries the process and its descendants hold, and what they "
               "are doing now. A rank brings the others of its job with it. They go on "
               "undisturbed. Ctrl-C ends the watch early. The report goes "
               "to stdout; -o saves the trace, as in run. Exits as report does.",
    .least_operands = 1,
    .most_operands = 1,
    .options = (const enum option_id[]){OPTION_SECONDS, OPTION_OUTPUT, OPTION_FORMAT, OPTION_SEARCH,
                                        OPTION_REDACT, OPTION_VERBOSE, OPTION_END},
    .formats = report_formats,
    .run = attach_run,
};
