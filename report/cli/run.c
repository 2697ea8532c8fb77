#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/quote.h"
#include "report/cli/command.h"
#include "report/cli/open_trace.h"
#include "report/cli/output_name.h"
#include "report/cli/own_library.h"
#include "report/cli/run_redirects.h"
#include "report/cli/stall_watch.h"
#include "report/cli/supervise.h"
#include "report/machine/loads/program.h"
#include "report/machine/survey.h"
#include "report/render/report.h"
#include "report/trace/launch.h"
#include "report/trace/runs.h"
#include "report/trace/save.h"
#include "report/watch/watcher.h"

struct run {
    const struct options *options;
    char *const *argv;
    const char *program;
    struct launch launch;
    struct stall_watch watch;
    struct watcher *watcher;
};

/* After the user's own entries: a sanitizer's runtime insists on being first. */
static bool library_preload(struct failure *failure)
{
    const char *library = own_library_find(failure);
    if (!library)
        return false;
    const char *old = text_or(getenv("LD_PRELOAD"), "");
    if (!text_has(old, "libcudatrace.so"))
        setenv("LD_PRELOAD", *old ? text_format("%s:%s", old, library) : library, 1);
    return true;
}

static void job_before_exec(void *data)
{
    const struct run *run = data;
    launch_export(&run->launch);
    run_redirects_preload();
}

static void job_started(int pid, void *data)
{
    struct run *run = data;
    launch_record_start(&run->launch, pid, run->argv, run->program, environ);
    run->watch = stall_watch_start(&run->launch);
    if (!option_value(run->options, OPTION_NO_PROFILE))
        run->watcher = watcher_start_for(&run->launch);
}

static void job_tick(void *data)
{
    const struct run *run = data;
    stall_watch_tick(&run->watch);
}

/* The saved trace takes the place of the folder, so that `report` finds it as the latest run,
 * unless more may be written there. */
static const char *trace_keep(const struct run *run, const struct trace *trace, bool outlived)
{
    const struct launch *launch = &run->launch;
    const char *pattern = option_value(run->options, OPTION_OUTPUT);
    const char *in_place = text_format("%s" SAVED_TRACE_ENDING, launch->folder);
    const char *path = pattern ? output_name(pattern, launch->pid)
                       : launch->own_folder
                           ? in_place
                           : text_format("%s/run-%d-%llx" SAVED_TRACE_ENDING, launch->folder,
                                         launch->pid, (long long)launch->start_us);
    struct failure failure;
    if (!trace_save(trace, path, &failure)) {
        command_complain("%s", failure.message);
        return launch->folder;
    }
    struct stat status;
    bool lasting = disk_stat(path, &status) && S_ISREG(status.st_mode);
    if (launch->own_folder && lasting && !outlived && !run_is_live(launch->folder) &&
        (!pattern || symlink(path, in_place) == 0))
        run_remove(launch->folder, &failure);
    return path;
}

static void run_report(const struct run *run)
{
    struct failure failure;
    struct trace trace;
    size_t survivors = launch_survivors(&run->launch);
    text_list files = launch_files(&run->launch);
    if (!files.count)
        texts_add(&files, run->launch.folder);
    if (!open_trace(&trace, &files, &run->options->values[OPTION_SEARCH], &failure)) {
        command_complain("%s", failure.message);
        return;
    }
    const char *kept = trace_keep(run, &trace, survivors > 0);
    fputc('\n', stderr);
    report_print_text(stderr, diagnose(&trace), option_value(run->options, OPTION_VERBOSE));
    if (survivors)
        fprintf(stderr,
                "\nThe job left %zu of its processes running. For what they do from now on:\n"
                "  cudatrace report %s\n",
                survivors, quote_shell(run->launch.folder));
    fprintf(stderr, "\nTrace: %s\n", quote_shell(kept));
}

static int run_run(const struct options *options)
{
    text_list argv = {0};
    EACH (word, options->operands)
        texts_add(&argv, *word);
    texts_add(&argv, NULL);
    struct job job = survey_own_job(argv.items[0]);
    struct run run = {options, (char *const *)argv.items, .program = program_examine(&job).path};

    struct failure failure;
    if (!output_check(option_value(options, OPTION_OUTPUT), &failure) ||
        !run_redirects_export(options, &failure) || !library_preload(&failure) ||
        !launch_prepare(&run.launch, &failure))
        return command_complain("%s", failure.message);

    struct ending ending =
        supervise(&(struct supervision){run.argv, job_before_exec, job_started, job_tick, &run,
                                        .output = option_value(options, OPTION_OUTPUT)});
    stall_watch_stop(&run.watch);
    launch_record_end(&run.launch, &ending);
    watcher_stop(run.watcher);
    if (ending.error) {
        command_complain("cannot run %s: %s", run.argv[0],
                         program_explain_refusal(&job, ending.error));
        if (run.launch.own_folder)
            run_remove(run.launch.folder, &failure);
    } else {
        setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
        run_report(&run);
        fflush(stderr);
    }
    return supervise_end_like(&ending);
}

const struct command command_run = {
    .name = "run",
    .operands = "-- COMMAND...",
    .summary = "Run a program traced, report on it, and save the trace",
    .details = "The report goes to stderr, and cudatrace ends as the program ended. In the FILE of "
               "-o, %h, %p "
               "and %r stand for the host, the pid and the rank.",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = (const enum option_id[]){OPTION_OUTPUT, OPTION_FIX, OPTION_SEARCH, OPTION_REDIRECT,
                                        OPTION_PATH, OPTION_RULES, OPTION_ANY_VERSION,
                                        OPTION_NO_PROFILE, OPTION_VERBOSE, OPTION_END},
    .operands_end_options = true,
    .run = run_run,
};
