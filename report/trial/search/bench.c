#include "report/trial/search/bench.h"

#include "report/base/clock.h"
#include "report/trial/python/scripts.h"
#include "report/trial/sandbox/interpreter.h"

static bool copy_make(struct bench *bench, struct failure *failure)
{
    bench->stock = stock_read(bench->original.executable, NULL);
    original_add_project(&bench->original, &bench->stock->python);
    bench->sandbox = sandbox_plan(&bench->workspace, &bench->original);
    bench->catalogue = (struct catalogue){&bench->workspace, &bench->stock->python,
                                          .builds = bench->limits.builds};
    return sandbox_reset(&bench->sandbox, failure);
}

bool bench_open(struct bench *bench, const char *executable, const struct claim_terms *terms,
                struct failure *failure)
{
    bench->started = bench->started ? bench->started : clock_seconds(CLOCK_MONOTONIC);
    if (!workspace_open(&bench->workspace, interpreter_prefix(executable), terms, failure))
        return false;
    bool found = scripts_write(&bench->workspace, failure) &&
                 original_find(&bench->original, &bench->workspace, executable, failure);
    bool is_another = found && executable && !text_equal(bench->original.executable, executable);
    if (found && !is_another && copy_make(bench, failure))
        return true;
    workspace_close(&bench->workspace);
    return is_another && bench_open(bench, bench->original.executable, terms, failure);
}

double bench_seconds_left(const struct bench *bench)
{
    return bench->started + bench->limits.seconds - clock_seconds(CLOCK_MONOTONIC);
}
