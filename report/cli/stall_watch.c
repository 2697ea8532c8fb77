/* Each look is a short-lived child that reads the trace as `report` does. So a week-long job costs
 * the launcher no memory, and a hung disk cannot keep it from passing signals on.
 *
 * A helper with one thread forks the looks. A child of the launcher itself would inherit whatever
 * lock the watcher's thread held at that moment, and wait for it for ever. */
#include "report/cli/stall_watch.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/base/clock.h"
#include "report/base/disk.h"
#include "report/base/quote.h"
#include "report/base/units.h"
#include "report/diagnose/outcome/standstill.h"
#include "report/diagnose/outcome/waits.h"
#include "report/diagnose/rules/wording/jit_progress.h"
#include "report/gather/gather.h"
#include "report/render/wait_notice.h"
#include "report/trace/liveness.h"
#include "report/trace/read/read.h"

/* Lines are whole and grow rarer, since the job writes to the same terminal or log. */
static const double least_stall = 2, first_pause = 5, longest_pause = 60, hang_pause_factor = 4;

/* A compiler takes seconds to find its work in its cache too, and that is no news. */
static const double least_warm_stall = 10;

/* A server may take a few seconds over an answer. */
static const double least_silence = 8;

/* Looking takes at most this share of a core, and compiling must take this much to be a stall. */
static const double looking_share = 0.05, stalled_share = 0.5;

/* What one look leaves for the next, in shared memory. Times are seconds since 1970. */
struct sighting {
    double next_look, looked_at, spoke_at, pause;
    double compiled; /* seconds, in all */
    int64_t trace_bytes;
    int64_t own_bytes,
        sample_bytes; /* how far the launcher's file has been read, and its samples */
    bool inside_call;
    int64_t hang_from; /* the last hang that was told, and its length by then */
    double hang_seconds;
    double silent_seconds; /* of the host that was told last */
};

static int64_t bytes_of(const text_list *files)
{
    int64_t bytes = 0;
    struct stat status;
    EACH (file, *files)
        bytes += disk_stat(*file, &status) ? status.st_size : 0;
    return bytes;
}

/* The watcher adds samples for as long as the job runs, and they alone are never news. */
static int64_t sample_bytes_count(struct sighting *sighting, const struct launch *launch)
{
    FILE *file = fopen(disk_path_of(launch->file), "re");
    if (!file)
        return sighting->sample_bytes;
    char *line = NULL;
    size_t room = 0;
    ssize_t length;
    bool placed = fseeko(file, sighting->own_bytes, SEEK_SET) == 0;
    while (placed && (length = getline(&line, &room, file)) > 0 && line[length - 1] == '\n') {
        const char *kind = text_between(line, "{\"ev\":\"", "\"");
        sighting->own_bytes += length;
        if (text_equal(kind, event_names[EVENT_SAMPLES]) ||
            text_equal(kind, event_names[EVENT_FUNCTION]))
            sighting->sample_bytes += length;
    }
    free(line);
    fclose(file);
    return sighting->sample_bytes;
}

static const struct jit_time *measure_until(struct trace *trace, double now)
{
    EACH (each, trace->processes) {
        struct process *process = *each;
        process->running = process->calls.count && !process->ending.known &&
                           liveness_check(process->pid, process->start_us);
        if (process->running)
            process->latest = (int64_t)((now - (double)process->start_us / 1e6) * 1e9);
    }
    return jit_time_measure(trace);
}

/* The ranks of a job wait while one of them compiles, and then the compile is the news. */
static const struct lock_wait *current_wait(const struct trace *trace)
{
    lock_wait_list waits = lock_waits_find(trace);
    EACH (wait, waits)
        if (wait->span->unfinished && !(wait->lock->in_job && wait->lock->work <= WORK_BUSY) &&
            (wait->seconds >= least_stall || lock_is_stuck(wait->lock)))
            return wait;
    return NULL;
}

static void speak(struct sighting *sighting, struct trace *trace, double now)
{
    bool goes_on = now - sighting->spoke_at < 2 * sighting->pause;
    sighting->pause = goes_on ? fmin(2 * sighting->pause, longest_pause) : first_pause;
    sighting->spoke_at = now;
    const struct lock_wait *wait = current_wait(trace);
    if (!wait)
        trace_gather(trace, &(text_list){0});
    const char *words =
        wait ? wait_notice(wait)
             : jit_progress_words(measure_until(trace, clock_seconds(CLOCK_REALTIME)));
    if (words)
        dprintf(STDERR_FILENO, "cudatrace: %s\n", quote_terminal(words));
}

/* A hang may last for days, so its lines grow rarer without end. */
static bool hang_tell(struct sighting *sighting, const struct trace *trace)
{
    peer_list peers = peers_find(trace);
    const struct standstill *standstill = standstill_find(trace, &peers, NULL);
    if (!standstill || !standstill_is_news(standstill))
        return false;
    const struct standing *first = standstill->first;
    bool same = first->stand->from == sighting->hang_from;
    if (same && first->seconds < sighting->hang_seconds * hang_pause_factor)
        return false;
    sighting->hang_from = first->stand->from;
    sighting->hang_seconds = first->seconds;
    dprintf(STDERR_FILENO, "cudatrace: %s\n", quote_terminal(hang_notice(standstill)));
    return true;
}

/* A job may rightly wait for a server for days, so these lines grow rarer without end too. */
static void silence_tell(struct sighting *sighting, const struct trace *trace)
{
    const struct watched_source *host = silent_host_find(trace);
    double seconds = host ? units_seconds(host->silent_ns) : 0;
    if (seconds < fmax(least_silence, sighting->silent_seconds * hang_pause_factor))
        return;
    sighting->silent_seconds = seconds;
    dprintf(STDERR_FILENO, "cudatrace: %s\n", quote_terminal(silent_host_notice(host)));
}

static void look(struct sighting *sighting, const struct launch *launch, double now)
{
    text_list files = launch_files(launch);
    int64_t bytes = bytes_of(&files) - sample_bytes_count(sighting, launch);
    double elapsed = now - sighting->looked_at;
    sighting->looked_at = now;
    struct trace trace;
    if ((bytes == sighting->trace_bytes && !sighting->inside_call) ||
        !trace_read(&trace, &files, NULL, &(struct failure){0}))
        return;

    const struct jit_time *time = measure_until(&trace, now);
    const struct jit_call *current = jit_current_call(time);
    const struct watched_span *span = jit_current_span(time);
    bool stalled = current_wait(&trace) || (current && current->seconds >= least_stall) ||
                   (span && units_seconds(span->ns) >= least_warm_stall) ||
                   (time->cold.seconds >= least_stall &&
                    time->cold.seconds - sighting->compiled >= elapsed * stalled_share);
    sighting->trace_bytes = bytes;
    sighting->inside_call = current;
    sighting->compiled = time->cold.seconds;
    sighting->next_look = now + clock_seconds(CLOCK_PROCESS_CPUTIME_ID) / looking_share;
    silence_tell(sighting, &trace);
    if (!hang_tell(sighting, &trace) && stalled && now - sighting->spoke_at >= sighting->pause)
        speak(sighting, &trace, now);
}

/* False in the parent, and where there is no child. */
static bool child_enter(int *child)
{
    pid_t parent = getpid();
    *child = fork();
    if (*child != 0)
        return false;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(0);
    return true;
}

static _Noreturn void looks_start(int ticks, const struct launch *launch)
{
    prctl(PR_SET_NAME, "job-progress");
    struct sighting *sighting =
        mmap(NULL, sizeof *sighting, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (eventfd_t count; sighting != MAP_FAILED && eventfd_read(ticks, &count) == 0;) {
        double now = clock_seconds(CLOCK_REALTIME);
        int child = -1;
        if (now >= sighting->next_look && child_enter(&child)) {
            look(sighting, launch, now);
            _exit(0);
        }
        if (child > 0)
            waitpid(child, NULL, 0);
    }
    _exit(0);
}

struct stall_watch stall_watch_start(const struct launch *launch)
{
    struct stall_watch watch = {.ticks = eventfd(0, EFD_CLOEXEC)};
    if (watch.ticks >= 0 && child_enter(&watch.helper))
        looks_start(watch.ticks, launch);
    return watch;
}

void stall_watch_tick(const struct stall_watch *watch)
{
    eventfd_write(watch->ticks, 1);
}

/* A container's first process reaps every child, so the helper's pid may be another's by now. */
void stall_watch_stop(const struct stall_watch *watch)
{
    if (watch->helper > 0 && waitpid(watch->helper, NULL, WNOHANG) == 0) {
        kill(watch->helper, SIGKILL);
        waitpid(watch->helper, NULL, 0);
    }
}
