#include "report/trial/search/slow_start.h"

#include <math.h>
#include <stdlib.h>

#include "report/base/clock.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/caches/bytecode.h"
#include "report/trial/search/rule_fixes.h"
#include "report/trial/search/timed_run.h"

/* A cure is tried from this estimate on. It is proved if the job gains this part of that, and the
 * cause has gone too: a busy machine alone can make one run faster than another. */
static const double least_estimate = 1, least_gain = 0.25;

struct cure {
    const struct finding *finding;
    struct fix fix;
};
typedef LIST(struct cure) cure_list;

bool slow_start_can_try(const struct fix *fix)
{
    EACH (step, fix->steps)
        if (!step_is_of_variable(step) && !step->optional)
            return false;
    return fix->saves >= least_estimate && fix_settings(fix).count;
}

bool slow_start_concerns_user(const struct search *search, const struct finding *finding)
{
    return !text_equal(finding->rule->id, "no-bytecode") ||
           (search->baseline && timed_run_is_in_original(search->bench));
}

static int largest_first(const void *left, const void *right)
{
    const struct cure *a = left, *b = right;
    return (a->fix.saves < b->fix.saves) - (a->fix.saves > b->fix.saves);
}

/* A timed run may have had a variable that the user's own has not. */
static struct fix fix_for_user(const struct bench *bench, const struct fix *fix)
{
    struct fix own = fix_for_original(bench, fix);
    step_list steps = {0};
    EACH (step, own.steps)
        if (step->kind != STEP_UNSET || getenv(step->name))
            *LIST_ADD(steps) = *step;
    own.steps = steps;
    return own;
}

/* One for each finding. Two findings may share theirs. */
static cure_list cures_find(const struct search *search, const struct fault *run)
{
    cure_list cures = {0};
    struct map first_variables = {0};
    EACH (each, run->diagnosis->findings)
        EACH (fix, (*each)->fixes) {
            struct fix own = fix_for_user(search->bench, fix);
            if (!own.steps.items || !slow_start_concerns_user(search, *each) ||
                !slow_start_can_try(&own))
                continue;
            if (map_add_once(&first_variables, own.steps.items[0].name))
                *LIST_ADD(cures) = (struct cure){*each, own};
            break;
        }
    LIST_SORT(cures, largest_first);
    return cures;
}

static double estimate_left(const struct search *search, const struct fault *run,
                            const struct cure *cure)
{
    cure_list cures = cures_find(search, run);
    EACH (each, cures)
        if (text_equal(each->fix.steps.items[0].name, cure->fix.steps.items[0].name))
            return each->fix.saves;
    return 0;
}

static enum trial_outcome outcome_of(const struct search *search, const struct trial *trial,
                                     const struct cure *cure)
{
    const struct fault *before = trial->parent->fault, *after = trial->fault;
    if (after->kind || (before->had_gpu && !after->had_gpu) ||
        (before->end == RUN_ENDED) != (after->end == RUN_ENDED))
        return TRIAL_WORSE;
    double gain = timed_run_seconds(before) - timed_run_seconds(after);
    if (fabs(gain) < cure->fix.saves * least_gain)
        return TRIAL_SAME;
    return gain < 0                                                   ? TRIAL_WORSE
           : estimate_left(search, after, cure) < cure->fix.saves / 2 ? TRIAL_CURED
                                                                      : TRIAL_SAME;
}

static struct trial *trial_plan(const struct search *search, const struct cure *cure)
{
    struct trial *trial = NEW(struct trial);
    *trial = (struct trial){search->trials.count + 1, PURPOSE_SPEED,
                            text_format("against %s", cure->finding->rule->id),
                            .parent = search->cure ? search->cure : search->baseline,
                            .installed.stock = search->bench->stock};
    EACH (step, trial->parent->installed.steps)
        *LIST_ADD(trial->installed.steps) = *step;
    EACH (step, cure->fix.steps)
        *LIST_ADD(trial->installed.steps) = *step;
    LIST_ADD(trial->moves)->steps = trial->installed.steps;
    return trial;
}

/* A cure that gives the job a cache gains nothing in the run that fills it. */
static bool cure_try(struct search *search, const struct cure *cure, struct failure *failure)
{
    struct trial *trial = trial_plan(search, cure);
    double start = clock_seconds(CLOCK_MONOTONIC), others = search->bench->others_seconds;
    search->before_trial(trial, search->data);
    trial->fault = timed_run_make(search->bench, &trial->installed.steps, failure);
    if (trial->fault && !trial->fault->kind && timed_run_fills(&cure->fix.steps)) {
        trial->filling = trial->fault;
        trial->fault = timed_run_make(search->bench, &trial->installed.steps, failure);
    }
    if (!trial->fault)
        return false;
    trial->outcome = outcome_of(search, trial, cure);
    trial->seconds = clock_seconds(CLOCK_MONOTONIC) - start;
    trial->own_seconds = trial->seconds - (search->bench->others_seconds - others);
    search->cure = trial->outcome == TRIAL_CURED ? trial : search->cure;
    *LIST_ADD(search->trials) = trial;
    search->after_trial(trial, search->data);
    return true;
}

static bool may_gain(const struct search *search)
{
    const struct fault *first = search->first.fault;
    return cures_find(search, first).count ||
           (timed_run_is_in_original(search->bench) &&
            bytecode_verdict_make(first->diagnosis->trace).seconds >= least_estimate);
}

/* The first run has filled whatever the job keeps by itself, so only a second is a fair measure. */
void slow_start_search(struct search *search)
{
    struct failure failure = {"it was interrupted"};
    if (!may_gain(search) || (search->stopped = search_limit_reached(search)))
        return;
    struct fault *second = timed_run_make(search->bench, &(step_list){0}, &failure);
    if (!second || second->kind) {
        search->stopped = second ? "the job failed when it ran a second time" : failure.message;
        return;
    }
    struct trial *baseline = NEW(struct trial);
    *baseline = (struct trial){.installed.stock = search->bench->stock, .fault = second};
    search->baseline = baseline;
    cure_list cures = cures_find(search, second);
    EACH (cure, cures)
        if (!(search->stopped = text_or(search->stopped, search_limit_reached(search))) &&
            !cure_try(search, cure, &failure))
            search->stopped = failure.message;
}
