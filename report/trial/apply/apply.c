#include "report/trial/apply/apply.h"

#include <math.h>

#include "report/base/path.h"
#include "report/trial/apply/undo.h"
#include "report/trial/search/step_commands.h"

bool cure_changes_files(const struct trial *cure)
{
    EACH (step, cure->installed.steps)
        if (!step_is_of_variable(step))
            return true;
    return false;
}

/* The journal learns from the copy which files are at stake. */
static bool copy_holds_cure(const struct search *search, struct failure *failure)
{
    struct installation_result again = {0};
    if (search->cure == search->trials.items[search->trials.count - 1] && !search->stopped)
        return true;
    return install_moves(search->bench, &search->cure->moves, &again, failure) &&
           (!again.refusal || fail(failure, "%s", again.refusal));
}

static bool steps_take(struct bench *bench, const step_list *steps, struct failure *failure)
{
    const char *temporary = path_join(bench->workspace.folder, "temporary");
    EACH (step, *steps) {
        if (step_is_of_variable(step))
            continue;
        struct child child = {&bench->workspace, step_words(bench, step),
                              .variables = step_variables(bench, step)};
        *LIST_ADD(child.variables) = (struct setting){"TMPDIR", temporary};
        if (!child_run(&child, INFINITY))
            return fail(failure, "%s", child_complaint(&child));
    }
    return true;
}

static bool result_is_as_proved(const struct bench *bench, const struct trial *cure,
                                struct failure *failure)
{
    const struct stock *now = stock_read(bench->original.executable, NULL);
    package_change_list differences = stock_changes(cure->installed.stock, now);
    const struct package_change *first = differences.items;
    return !first || fail(failure, "the installer left %s %s, where the trial had %s", first->name,
                          text_or(first->after, "absent"), text_or(first->before, "none"));
}

bool apply_cure(const struct search *search, struct failure *failure)
{
    struct bench *bench = search->bench;
    struct journal journal;
    struct failure cause, second;
    /* The limits are on the search, which is over. */
    bench->limits.seconds = INFINITY;
    bench->limits.bytes = INT64_MAX;
    if (!bench->original.prefix)
        return fail(failure,
                    "the job has no environment to change; paste the fix in place of --apply");
    if (!copy_holds_cure(search, &cause) || !journal_begin(&journal, &bench->sandbox, &cause))
        return fail(failure, "%s. Nothing was changed", cause.message);
    if (steps_take(bench, &search->cure->installed.steps, &cause) &&
        result_is_as_proved(bench, search->cure, &cause) && journal_finish(&journal, &cause))
        return true;
    return undo(&journal, &second)
               ? fail(failure, "%s. All files are back as they were", cause.message)
               : fail(failure,
                      "%s; and then: %s. The environment is not whole until you run: "
                      "cudatrace fix --undo",
                      cause.message, second.message);
}
