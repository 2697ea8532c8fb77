#include <stdio.h>

#include "report/cli/command.h"
#include "report/trace/good_runs.h"
#include "report/trace/runs.h"
#include "report/trial/system/workspace.h"

static int clean_run(const struct options *options)
{
    (void)options;
    size_t removed = 0, live = 0;
    int status = EXIT_FINE;
    struct failure failure;
    text_list runs = runs_list();
    EACH (run, runs) {
        if (run_is_live(*run))
            live++;
        else if (run_remove(*run, &failure))
            removed++;
        else
            status = command_complain("%s", failure.message);
    }
    workspaces_sweep();
    if (!good_runs_remove(&failure))
        status = command_complain("%s", failure.message);
    printf("Removed %s%s.\n", text_count(removed, "run"),
           live ? text_format("; kept %zu that may still be running", live) : "");
    return status;
}

const struct command command_clean = {
    .name = "clean",
    .summary = "Remove finished runs from the default folder",
    .details = "The lists of the packages with which commands last succeeded go too. Traces that "
               "you saved with -o or --save, or wrote to CUDATRACE_DIR, are left alone.",
    .run = clean_run,
};
