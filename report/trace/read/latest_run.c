#include "report/trace/read/latest_run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/trace/read/read.h"
#include "report/trace/runs.h"
#include "tracer/format/run_folder.h"
#include "tracer/gpu/catalog.h"

enum { HOUR_SECONDS = 3600, FORK_TO_EXEC_SECONDS = 1 };

struct candidate {
    const char *folder, *saved; /* either may be absent from the disk */
    const char *moment;         /* a run's name, since those sort by time */
    int64_t written;            /* seconds since 1970 */
    bool launched, folder_is_whole;
};
typedef LIST(struct candidate) candidate_list;

/* `cudatrace run` makes one job, which counts from its start. With the library alone a run may be
 * a shell or a notebook server that goes on for days, so it counts from its last event. */
static struct candidate candidate_of(const char *folder)
{
    struct candidate run = {folder, text_format("%s" SAVED_TRACE_ENDING, folder), path_base(folder),
                            .folder_is_whole = run_has_launch(folder)};
    run.launched = run.folder_is_whole || disk_link_target(run.saved) || disk_has(run.saved);
    text_list files = disk_glob(folder, "*.jsonl");
    texts_add(&files, run.saved);
    EACH (file, files) {
        struct stat status;
        if (!disk_stat(*file, &status))
            continue;
        char name[RUN_NAME_SIZE];
        run_name_make(name, status.st_mtim.tv_sec * 1000000 + status.st_mtim.tv_nsec / 1000, 0);
        if (!run.launched && strcmp(name, run.moment) > 0)
            run.moment = text_copy(name);
        run.written = status.st_mtime > run.written ? status.st_mtime : run.written;
    }
    return run;
}

static int compare_newest_first(const void *a, const void *b)
{
    const struct candidate *x = a, *y = b;
    int order = strcmp(y->moment, x->moment);
    return order ? order : strcmp(path_base(y->folder), path_base(x->folder));
}

static candidate_list candidates_list(void)
{
    candidate_list candidates = {0};
    text_list runs = runs_list();
    EACH (run, runs) {
        bool is_saved = text_ends(*run, SAVED_TRACE_ENDING);
        const char *folder = text_slice(*run, strlen(*run) - is_saved * strlen(SAVED_TRACE_ENDING));
        if (!is_saved || !disk_has_folder(folder))
            *LIST_ADD(candidates) = candidate_of(folder);
    }
    LIST_SORT(candidates, compare_newest_first);
    return candidates;
}

static bool process_matters(const struct process *process)
{
    /* Our own look at the driver is traced like any other. */
    if (text_equal(path_base(process->exe), "cudatrace"))
        return false;
    EACH (load, process->loads)
        if (catalog_find(load->requested) || catalog_find(load->path) ||
            (load->outcome != OUTCOME_LOADED && ending_failed(&process->ending)))
            return true;
    EACH (said, process->said)
        if (!said->unmarked && ending_failed(&process->ending))
            return true;
    return process->calls.count > 0 || process->crash;
}

/* One that cannot be read may matter. */
static bool run_matters(const struct candidate *run)
{
    struct trace trace;
    struct failure failure;
    text_list files = {0};
    if (run->launched || !trace_files_add(&files, run->folder, &failure) ||
        !trace_read(&trace, &files, NULL, &failure))
        return true;
    EACH (process, trace.processes)
        if (process_matters(*process))
            return true;
    return false;
}

static double start_of(const struct candidate *run)
{
    struct tm start = {0};
    const char *fraction = strptime(path_base(run->folder), "%Y%m%d-%H%M%S", &start);
    return fraction ? (double)timegm(&start) + strtod(fraction, NULL) : 0;
}

/* A launcher that could not pass the run's name on has a folder beside its children's. Both are
 * named after it: one by its fork, and one by its exec. */
static bool are_one_run(const struct candidate *a, const struct candidate *b)
{
    return a == b || (!a->launched && !b->launched &&
                      text_equal(strrchr(a->folder, '-'), strrchr(b->folder, '-')) &&
                      fabs(start_of(a) - start_of(b)) < FORK_TO_EXEC_SECONDS);
}

/* A folder without the launcher's file was made again by a process that outlived the job. A run
 * that was saved elsewhere is a link to that file. */
static text_list paths_of(const candidate_list *runs, const struct candidate *run)
{
    text_list paths = {0};
    if (run->launched && !run->folder_is_whole)
        texts_add(&paths, text_or(disk_link_target(run->saved), run->saved));
    if (!paths.count || disk_glob(run->folder, "*.jsonl").count)
        EACH (part, *runs)
            if (are_one_run(part, run))
                texts_add(&paths, part->folder);
    return paths;
}

/* While LD_PRELOAD is exported, git and pip leave runs too. Once it is not, a run that long
 * follows the last one that matters was probably traced on purpose. */
struct latest_run latest_run_find(void)
{
    candidate_list runs = candidates_list();
    bool still_exported = text_has(getenv("LD_PRELOAD"), "libcudatrace.so");
    const struct candidate *newest = runs.items;
    EACH (run, runs) {
        if (!still_exported && newest->written - run->written > HOUR_SECONDS)
            break;
        if (runs.count == 1 || run_matters(run))
            return (struct latest_run){paths_of(&runs, run),
                                       are_one_run(run, newest) ? NULL : newest->folder};
    }
    return (struct latest_run){.paths = runs.count ? paths_of(&runs, newest) : (text_list){0}};
}
