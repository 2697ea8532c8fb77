#include "report/cli/open_trace.h"

#include <stdlib.h>
#include <unistd.h>

#include "report/base/quote.h"
#include "report/cli/command.h"
#include "report/gather/gather.h"
#include "report/trace/read/latest_run.h"
#include "report/trace/read/read.h"

/* Compressed, this much takes about a second to read. */
enum { FEWEST_BYTES_WORTH_PROGRESS = 2 << 20 };

static void progress_show(size_t done, size_t total)
{
    static size_t shown = SIZE_MAX;
    if (total < FEWEST_BYTES_WORTH_PROGRESS || done * 100 / total == shown)
        return;
    shown = done * 100 / total;
    if (done == total)
        fputs("\r\033[K", stderr);
    else
        fprintf(stderr, "\rcudatrace: read %zu%% of the trace", shown);
    fflush(stderr);
}

static text_list latest_paths(void)
{
    const char *chosen = getenv("CUDATRACE_DIR");
    if (chosen && *chosen) {
        text_list paths = {0};
        texts_add(&paths, chosen);
        return paths;
    }
    struct latest_run latest = latest_run_find();
    if (latest.passed_over)
        command_complain("a later run asked for no GPU library, and is passed over. To see it: "
                         "cudatrace report %s",
                         quote_shell(latest.passed_over));
    return latest.paths;
}

bool open_trace(struct trace *trace, const text_list *paths, const text_list *search,
                struct failure *failure)
{
    text_list files = {0}, chosen = paths->count ? *paths : latest_paths();
    if (!chosen.count)
        return fail(
            failure,
            "there is no run to report on yet. Make one with: cudatrace run -- python train.py");
    EACH (path, chosen)
        if (!trace_files_add(&files, *path, failure))
            return false;

    if (!trace_read(trace, &files, isatty(STDERR_FILENO) ? progress_show : NULL, failure))
        return false;
    trace_gather(trace, search);
    return true;
}
