#include "report/trial/search/attempt.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report/base/clock.h"
#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/gather/gather.h"
#include "report/machine/loads/program.h"
#include "report/machine/survey.h"
#include "report/trace/launch.h"
#include "report/trace/read/read.h"
#include "report/trace/runs.h"
#include "report/trace/save.h"
#include "report/trial/system/files.h"
#include "report/trial/system/interruption.h"
#include "report/watch/watcher.h"

/* A job counts as quiet after this long without a sign of life, or a third of its limit. */
static const double longest_quiet_seconds = 30, busy_share = 0.05;
enum { BUSY_BYTES = 64 * 1024 };

struct observation {
    double start, spoke, worked;
    off_t output;
    struct brood_work work;
};

static void observe(struct observation *seen, const struct child *child, double seconds)
{
    struct stat log = {0};
    disk_stat(child->log, &log);
    struct brood_work work = brood_work(&child->workspace->brood);
    double now = clock_seconds(CLOCK_MONOTONIC);
    if (log.st_size != seen->output)
        seen->spoke = now;
    /* Ranks that wait for each other in NCCL keep their processors busy. */
    if ((!work.has_ranks && work.cpu_seconds - seen->work.cpu_seconds > busy_share * seconds) ||
        work.bytes - seen->work.bytes > BUSY_BYTES)
        seen->worked = now;
    seen->output = log.st_size;
    seen->work = work;
}

/* RUN_ENDED while it is too early to tell. A job is well past a failure at twice the time that the
 * failure took, and a quiet spell more. One that hung has to show that it does something. */
static enum run_end verdict_now(const struct bench *bench, const struct attempt *attempt,
                                const struct observation *seen, double spell)
{
    double now = clock_seconds(CLOCK_MONOTONIC), age = now - seen->start;
    bool quiet = now - fmax(seen->spoke, seen->worked) >= spell;
    bool serving = seen->work.listens && !seen->work.has_ranks;
    bool has_point = attempt->earlier && attempt->earlier->kind == FAULT_FAILURE;
    double past = has_point ? 2 * attempt->failed_after + spell : bench->limits.run_seconds;
    if (serving && (age >= past || (quiet && !has_point)))
        return RUN_SERVING;
    if (age < past)
        return RUN_ENDED;
    if (quiet)
        return !has_point || !seen->work.has_ranks || age >= bench->limits.run_seconds ? RUN_IDLE
                                                                                       : RUN_ENDED;
    bool lately = now - fmax(seen->spoke, seen->worked) < spell / 3;
    return age >= past + spell || (lately && !attempt->import) ? RUN_WORKING : RUN_ENDED;
}

static bool job_watch(const struct bench *bench, const struct attempt *attempt, struct child *child,
                      enum run_end *end)
{
    double spell = fmin(longest_quiet_seconds, bench->limits.run_seconds / 3);
    double step = spell / 10, now = clock_seconds(CLOCK_MONOTONIC);
    struct observation seen = {now, now, .worked = now};
    while (!*end && !child_wait(child, step)) {
        if (interruption() || bench_seconds_left(bench) < 0)
            return false;
        observe(&seen, child, step);
        *end = verdict_now(bench, attempt, &seen, spell);
    }
    return !interruption();
}

static char *const *ended(const text_list *texts)
{
    text_list all = {0};
    EACH (text, *texts)
        texts_add(&all, *text);
    texts_add(&all, NULL);
    return (char *const *)all.items;
}

/* Our own variables as the job gets them, and those that the trial adds. */
static char *const *variables_of(const struct child *child, const struct attempt *attempt)
{
    text_list names = {0}, entries = {0};
    for (char **entry = environ; *entry; entry++)
        texts_add(&names, text_between(*entry, "", "="));
    EACH (variable, attempt->variables)
        texts_add(&names, variable->name);
    EACH (name, names) {
        const char *value = child_variable(child, *name);
        texts_add_once(&entries, value ? text_format("%s=%s", *name, value) : NULL);
    }
    return ended(&entries);
}

static struct child job_plan(struct bench *bench, const struct attempt *attempt,
                             const struct launch *launch)
{
    const char *alone[] = {bench->original.executable, "-c", attempt->import};
    text_list words = attempt->import ? (text_list){alone, COUNT(alone), 0} : bench->command;
    struct child child = sandbox_job(&bench->sandbox, &words, &attempt->variables);
    if (attempt->in_original)
        sandbox_send_back(&bench->sandbox, &child);
    const char *old = text_or(child_variable(&child, "LD_PRELOAD"), "");
    *LIST_ADD(child.variables) =
        (struct setting){"LD_PRELOAD", text_has(old, "libcudatrace.so") ? old
                                       : *old ? text_format("%s:%s", old, bench->library)
                                              : bench->library};
    *LIST_ADD(child.variables) =
        (struct setting){text_between(launch->mark, "", "="), strchr(launch->mark, '=') + 1};
    return child;
}

static const char *saved_trace(const struct launch *launch)
{
    return path_join(launch->folder, "whole" SAVED_TRACE_ENDING);
}

/* Gathering looks further into a run that its own process launched, but would also remember a good
 * one as the user's. */
static bool facts_gather(void *data)
{
    const struct launch *launch = data;
    struct trace trace;
    struct failure failure;
    text_list files = launch_files(launch);
    if (!trace_read(&trace, &files, NULL, &failure))
        return false;
    if (trace.launches.count && trace_may_have_failed(&trace))
        trace.launches.items[0]->ppid = getpid();
    trace_gather(&trace, &(text_list){0});
    return trace_save(&trace, saved_trace(launch), &failure);
}

/* Gathering may repeat an import, so it is confined as the job was. */
static const struct diagnosis *launch_diagnose(struct bench *bench, const struct attempt *attempt,
                                               struct launch *launch, struct failure *failure)
{
    struct child child = sandbox_job(&bench->sandbox, &bench->command, &attempt->variables);
    child.work = facts_gather;
    child.data = launch;
    if (!child_run(&child, INFINITY)) {
        fail(failure, "cannot keep the job's trace in %s; is that disk full?", launch->folder);
        return NULL;
    }
    struct trace *trace = NEW(struct trace);
    text_list files = {0};
    texts_add(&files, saved_trace(launch));
    if (!trace_read(trace, &files, NULL, failure))
        return NULL;
    trace_gather(trace, &(text_list){0});
    return diagnose(trace);
}

struct fault *attempt_make(struct bench *bench, const struct attempt *attempt,
                           struct failure *failure)
{
    struct launch launch;
    const char *folder = path_join(bench->workspace.folder, "trace");
    file_remove(folder);
    setenv("CUDATRACE_DIR", folder, 1);
    if (!launch_prepare(&launch, failure))
        return NULL;
    struct child child = job_plan(bench, attempt, &launch);
    double start = clock_seconds(CLOCK_MONOTONIC);
    child_start(&child);
    struct job job = survey_own_job(child.words.items[0]);
    launch_record_start(&launch, child.pid, ended(&child.words), program_examine(&job).path,
                        variables_of(&child, attempt));
    struct watcher *watcher = attempt->watched ? watcher_start_for(&launch) : NULL;
    enum run_end end = RUN_ENDED;
    bool watched = job_watch(bench, attempt, &child, &end);
    double seconds = clock_seconds(CLOCK_MONOTONIC) - start;
    child_finish(&child);
    bench->others_seconds += clock_seconds(CLOCK_MONOTONIC) - start;
    /* A job that we stopped while it was at work did not fail. */
    launch_record_end(&launch, end == RUN_ENDED || end == RUN_IDLE
                                   ? &child.ending
                                   : &(struct ending){.known = true});
    watcher_stop(watcher);
    close(launch.file);
    if (child.ending.error)
        fail(failure, "cannot run %s: %s", bench->command.items[0],
             program_explain_refusal(&job, child.ending.error));
    else if (!watched)
        fail(failure, "the limit of --minutes was reached while the job ran");
    const struct diagnosis *diagnosis =
        watched && !child.ending.error ? launch_diagnose(bench, attempt, &launch, failure) : NULL;
    if (!diagnosis)
        return NULL;
    struct fault *fault = fault_read(diagnosis, end, attempt->earlier);
    fault->seconds = seconds;
    fault->import_alone = attempt->import;
    fault->import = text_or(attempt->import, fault->import);
    return fault;
}
