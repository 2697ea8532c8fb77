#include "report/render/trial_words.h"

#include "report/base/units.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/knowledge/installers.h"
#include "report/render/failure.h"
#include "report/render/shell.h"
#include "report/trial/search/timed_run.h"

enum { MOST_MOVES_NAMED = 4 };

static const char *step_describe(const struct step *step)
{
    const char *packages = texts_join(&step->packages, " ");
    if (step->kind == STEP_UNINSTALL || step->kind == STEP_REMOVE || step->kind == STEP_EXCLUDE)
        return text_format("without %s", packages);
    if (step->kind == STEP_REINSTALL)
        return text_format("%s again", packages);
    if (step_is_of_packages(step))
        return *packages ? packages : NULL;
    text_list words = shell_words(step);
    return texts_join(&words, " ");
}

const char *trial_describe(const struct trial *trial)
{
    text_list parts = {0};
    EACH (move, trial->moves) {
        if (move->name)
            texts_add(&parts, text_format("%s%s", move->name, move->specifiers));
        EACH (step, move->steps)
            texts_add_once(&parts, step_describe(step));
    }
    if (parts.count > MOST_MOVES_NAMED + 1) {
        parts.items[MOST_MOVES_NAMED] = text_format("%zu more", parts.count - MOST_MOVES_NAMED);
        parts.count = MOST_MOVES_NAMED + 1;
    }
    return texts_join_prose(&parts);
}

static const char *health_describe(const struct fault *fault)
{
    static const char *const states[] = {[RUN_SERVING] = "was listening on a port",
                                         [RUN_WORKING] = "was still at work",
                                         [RUN_IDLE] = "was waiting, outside any package,"};
    const char *gpu = fault->had_gpu ? ", and had the GPU" : "";
    return fault->end == RUN_ENDED
               ? text_format("the command exited with 0%s", gpu)
               : text_format("the command %s after %s%s; it was then stopped", states[fault->end],
                             units_duration(fault->seconds), gpu);
}

static const char *fault_describe(const struct fault *fault)
{
    if (fault->kind == FAULT_NO_GPU) {
        const struct finding *finding = fault->finding;
        bool lost = finding_costs_gpu(finding) || finding->rule->consequence != CONSEQUENCE_FAULT;
        return text_format("it went on %s: %s", lost ? "without its GPU" : "after an error",
                           finding->headline);
    }
    if (fault->kind == FAULT_HANG)
        return text_format(
            "it hung%s%s, and was stopped after %s", fault->suspects.count ? " in " : "",
            fault->suspects.count ? fault->suspects.items[0] : "", units_duration(fault->seconds));
    return fault->diagnosis->outcome->root ? failure_in_brief(fault->diagnosis)
                                           : "it went on, but printed the same error";
}

static const char *speed_describe(const struct trial *trial)
{
    const char *filling = trial->filling
                              ? text_format(", after one run of %s that filled the cache",
                                            units_duration(trial->filling->seconds))
                              : "";
    return text_format("%s took %s in place of %s%s",
                       trial->fault->end == RUN_ENDED ? "the job" : "its start",
                       units_duration(timed_run_seconds(trial->fault)),
                       units_duration(timed_run_seconds(trial->parent->fault)), filling);
}

const char *trial_observation(const struct search *search, const struct trial *trial)
{
    const struct fault *fault = trial->fault;
    if (!fault)
        return trial->installed.refusal;
    if (!fault->kind && trial->purpose == PURPOSE_SPEED &&
        (fault->had_gpu || !trial->parent->fault->had_gpu))
        return speed_describe(trial);
    if (!fault->kind)
        return trial->outcome == TRIAL_WORSE ? "it no longer used the GPU" : health_describe(fault);
    return sandbox_undo_paths(&search->bench->sandbox, fault_describe(fault));
}

struct fix trial_fix(const struct trial *trial, const char *summary)
{
    return (struct fix){summary, .steps = trial->installed.steps};
}

static void change_remark(text_list *remarks, const struct bench *bench,
                          const struct package_change *change)
{
    const char *unbuilt =
        catalogue_unbuilt_between(&bench->catalogue, change->name, change->before, change->after);
    if (package_is_held(change->name) && change->before)
        texts_add(remarks,
                  text_format("This moves the framework %s, since no cure was found that holds it.",
                              change->name));
    if (unbuilt)
        texts_add(remarks, text_format("%s %s is nearer to yours, but has no wheel for this "
                                       "Python. With --build it is tried too.",
                                       change->name, unbuilt));
}

text_list search_remarks(const struct search *search)
{
    const struct bench *bench = search->bench;
    const char *caveat = installer_find(bench->stock->python.manager)->caveat;
    text_list remarks = {0};
    if (search->cure)
        EACH (change, search->cure->installed.changes)
            change_remark(&remarks, bench, change);
    if (search->cure && search->cure->installed.changes.count && caveat)
        texts_add(&remarks, text_format("%s.", caveat));
    if (bench->catalogue.offline)
        texts_add(&remarks, text_format("The index cannot be reached (%s), so only what needs no "
                                        "download was tried.",
                                        bench->catalogue.error));
    else if (bench->catalogue.error && !search->cure)
        texts_add(&remarks,
                  text_format("An index did not list its releases (%s).", bench->catalogue.error));
    if (search->stopped)
        texts_add(&remarks, text_format("The search ended early: %s.%s", search->stopped,
                                        search->cure ? " There may be a smaller cure." : ""));
    return remarks;
}
