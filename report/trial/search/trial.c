#include "report/trial/search/trial.h"

#include <math.h>

#include "report/base/clock.h"
#include "report/trial/search/attempt.h"

const char *const trial_outcome_names[] = {"cured", "further", "same", "worse", "refused"};
const char *const trial_purpose_names[] = {"cure", "drop", "narrow", "speed"};

static bool was_met_before(const struct trial *trial)
{
    for (const struct trial *each = trial->parent; each; each = each->parent)
        if (text_equal(each->fault->key, trial->fault->key))
            return true;
    return false;
}

static enum trial_outcome outcome_of(const struct trial *trial)
{
    const struct fault *after = trial->fault;
    const struct fault *before = after->import_alone ? trial->parent->alone : trial->parent->fault;
    package_change_list changes =
        stock_changes(trial->parent->installed.stock, trial->installed.stock);
    bool had_gpu = false;
    for (const struct trial *each = trial->parent; each; each = each->parent)
        had_gpu |= each->fault->had_gpu;
    if (after->kind != FAULT_FAILURE && !after->import_alone && had_gpu && !after->had_gpu)
        return TRIAL_WORSE;
    if (!after->kind)
        return TRIAL_CURED;
    if (text_equal(after->key, before->key))
        return TRIAL_SAME;
    return was_met_before(trial) || fault_is_earlier(after, before, &changes) ||
                   (after->kind == FAULT_HANG && after->import_alone)
               ? TRIAL_WORSE
               : TRIAL_FURTHER;
}

static struct fault *job_try(struct bench *bench, struct trial *trial, struct failure *failure)
{
    const struct trial *parent = trial->parent;
    trial->failed_after = fmax(trial->failed_after, parent->failed_after);
    if (parent->fault->kind == FAULT_FAILURE)
        trial->failed_after = fmax(trial->failed_after, parent->fault->seconds);
    struct attempt attempt = {trial->installed.variables, trial->parent->fault,
                              .failed_after = trial->failed_after};
    if (trial->parent->alone) {
        attempt.import = trial->parent->alone->import;
        struct fault *fault = attempt_make(bench, &attempt, failure);
        if (!fault || fault->kind == FAULT_FAILURE || fault->kind == FAULT_HANG)
            return trial->alone = fault;
        attempt.import = NULL;
    }
    return attempt_make(bench, &attempt, failure);
}

bool trial_make(struct bench *bench, struct trial *trial, struct failure *failure)
{
    double start = clock_seconds(CLOCK_MONOTONIC), others = bench->others_seconds;
    if (!install_moves(bench, &trial->moves, &trial->installed, failure))
        return false;
    if (!trial->installed.refusal && !(trial->fault = job_try(bench, trial, failure)))
        return false;
    trial->outcome = trial->fault ? outcome_of(trial) : TRIAL_REFUSED;
    trial->seconds = clock_seconds(CLOCK_MONOTONIC) - start;
    trial->own_seconds = trial->seconds - (bench->others_seconds - others);
    return true;
}

void trial_isolate_import(struct bench *bench, struct trial *trial)
{
    const struct fault *whole = trial->fault;
    if (trial->alone || !whole->import || !bench->original.executable)
        return;
    struct attempt attempt = {trial->installed.variables, whole, whole->seconds,
                              .import = whole->import};
    struct fault *fault = attempt_make(bench, &attempt, &(struct failure){0});
    trial->alone = fault && text_equal(fault->key, whole->key) ? fault : NULL;
}
