#include "report/trace/launch.h"

#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "report/base/clock.h"
#include "report/base/disk.h"
#include "report/machine/state/survey.h"
#include "report/trace/liveness.h"
#include "report/trace/settings.h"
#include "tracer/format/header.h"
#include "tracer/format/run_folder.h"

enum { FIRST_WAIT_MS = 20, LAST_WAIT_MS = 160 };

bool launch_prepare(struct launch *launch, struct failure *failure)
{
    const char *chosen = text_or(getenv("CUDATRACE_DIR"), "");
    *launch = (struct launch){
        .own_folder = !*chosen,
        .start_us = clock_ns(CLOCK_REALTIME) / 1000,
        .start_ns = clock_ns(CLOCK_MONOTONIC),
        .oom_kills = oom_kills_count("/"),
        .file = -1,
    };
    launch->mark = text_format("CUDATRACE_LAUNCHED=%d-%llx", getpid(), (long long)launch->start_us);
    if (*chosen) {
        if (!folder_create(chosen) || access(chosen, W_OK) != 0)
            return fail_errno(failure, "write to CUDATRACE_DIR,", chosen);
        launch->folder = disk_real_path(chosen);
        text_list earlier = disk_glob(launch->folder, "*.jsonl");
        EACH (file, earlier)
            map_put(&launch->earlier, *file)->value = launch;
        return true;
    }
    char name[RUN_NAME_SIZE], folder[PATH_MAX] = "";
    run_name_make(name, launch->start_us, getpid());
    if (!run_folder_create(folder, name, environ))
        return fail_errno(failure,
                          "make a folder for the trace (CUDATRACE_DIR chooses another):", folder);
    launch->folder = text_copy(folder);
    return true;
}

/* The job must go on even if this fails. The report then says that its end is unknown. */
static void line_write(struct launch *launch, struct line *line)
{
    if (launch->file >= 0 && line_end(line) && write(launch->file, line->text, line->length) < 0) {
        close(launch->file);
        launch->file = -1;
    }
    line_release(line);
}

void launch_record_start(struct launch *launch, int pid, char *const *argv, const char *exe,
                         char *const *environment)
{
    char path[PATH_MAX];
    launch->pid = pid;
    launch->file = trace_file_create(path, launch->folder, pid, clock_ns(CLOCK_REALTIME) / 1000);
    struct line line;
    line_begin(&line, EVENT_RUN, pid, pid, 0);
    header_write(&line, &(struct header){launch->start_us, getpid(), exe, disk_real_path("."), argv,
                                         environment, false});
    text_list settings = settings_to_save(environment);
    line_open(&line, "settings", '[');
    EACH (setting, settings)
        line_string(&line, NULL, *setting);
    line_close(&line, ']');
    line_write(launch, &line);
}

/* A process that the kernel kills for memory can say nothing of that itself. */
static void memory_write(const struct launch *launch, struct line *line)
{
    int64_t kills = launch->oom_kills < 0 ? -1 : oom_kills_count("/") - launch->oom_kills;
    if (kills >= 0)
        line_number(line, "oom_kills", kills);
    struct rusage children;
    if (getrusage(RUSAGE_CHILDREN, &children) == 0)
        line_number(line, "peak_bytes", (int64_t)children.ru_maxrss * 1024);
}

void launch_record_end(struct launch *launch, const struct ending *ending)
{
    struct line line;
    line_begin(&line, EVENT_RUN_END, launch->pid, launch->pid,
               clock_ns(CLOCK_MONOTONIC) - launch->start_ns);
    line_number(&line, ending->signal ? "signal" : "status",
                ending->signal ? ending->signal : ending->status);
    line_string(&line, "error", ending->error);
    if (ending_failed(ending))
        memory_write(launch, &line);
    line_write(launch, &line);
}

void launch_export(const struct launch *launch)
{
    setenv("CUDATRACE_DIR", launch->folder, 1);
    putenv((char *)launch->mark);
}

size_t launch_survivors(const struct launch *launch)
{
    for (int wait_ms = FIRST_WAIT_MS;; wait_ms *= 2) {
        size_t count = liveness_count_marked(launch->mark, launch->start_us);
        if (!count || wait_ms > LAST_WAIT_MS)
            return count;
        poll(NULL, 0, wait_ms);
    }
}

text_list launch_files(const struct launch *launch)
{
    text_list all = disk_glob(launch->folder, "*.jsonl"), own = {0};
    EACH (file, all)
        if (!map_get(&launch->earlier, *file))
            texts_add(&own, *file);
    return own;
}
