#include "report/trial/search/first_run.h"

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/trial/sandbox/interpreter.h"
#include "report/trial/search/attempt.h"

/* The Python that the process ran as, if that is not the copy's; else NULL. */
static const char *python_outside(const struct bench *bench, const struct process *process)
{
    if (!process->argv.count || !interpreter_is_named(process->exe) || process->successor)
        return NULL;
    const struct job job = {.cwd = process->environment->cwd,
                            .variables = process->environment->variables};
    const char *named = job_find_program(&job, process->argv.items[0]);
    const char *python = interpreter_tidy(interpreter_is_named(named) ? named : process->exe);
    return path_within(python, bench->workspace.folder) ? NULL : python;
}

/* That of the process that failed, or else of the last to start: a launcher may have a Python of
 * its own. */
static const char *other_python(const struct bench *bench, const struct fault *fault)
{
    const struct process *chosen = NULL;
    EACH (each, fault->diagnosis->trace->processes)
        if ((*each)->traced && interpreter_is_named((*each)->exe) && !(*each)->successor)
            chosen = *each;
    if (fault->symptom && interpreter_is_named(fault->symptom->process->exe))
        chosen = fault->symptom->process;
    return fault->kind && chosen ? python_outside(bench, chosen) : NULL;
}

static struct fault *first_attempt(struct bench *bench, struct failure *failure)
{
    /* The guess may be wrong, so every other environment is kept from harm too. */
    bench->sandbox.guard.closes_sites = true;
    return attempt_make(bench, &(struct attempt){.watched = true}, failure);
}

bool first_run_make(struct search *search, const struct claim_terms *terms, struct failure *failure)
{
    struct bench *bench = search->bench;
    const char *python = interpreter_guess(&bench->command);
    for (bool is_guess = true; bench_open(bench, python, terms, failure); is_guess = false) {
        struct fault *fault = first_attempt(bench, failure);
        bench->sandbox.guard.closes_sites = false;
        python = fault ? other_python(bench, fault) : NULL;
        if (fault && !python) {
            search->first = (struct trial){.installed.stock = bench->stock, .fault = fault};
            return true;
        }
        workspace_close(&bench->workspace);
        if (!fault)
            return false;
        if (!is_guess || text_equal(python, bench->original.executable))
            return fail(failure,
                        "the command starts %s in a way that cannot be sent to a copy; give "
                        "cudatrace the Python command itself",
                        python);
    }
    return false;
}
