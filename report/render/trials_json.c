#include "report/render/failure.h"
#include "report/render/finding.h"
#include "report/render/shell.h"
#include "report/render/trial_words.h"
#include "report/render/trials.h"
#include "report/trial/search/timed_run.h"

static json_t *changes_json(const package_change_list *changes)
{
    json_t *array = json_array();
    EACH (change, *changes)
        json_array_append_new(array, json_pack("{sososo}", "name", json_text(change->name),
                                               "before", json_text(change->before), "after",
                                               json_text(change->after)));
    return array;
}

/* Both are null but for a slow start. */
static json_t *with_times(json_t *object, const struct trial *before, const struct trial *after)
{
    json_object_set_new(object, "seconds_before",
                        before ? json_real(timed_run_seconds(before->fault)) : json_null());
    json_object_set_new(object, "seconds_after",
                        before && after && !after->fault->kind
                            ? json_real(timed_run_seconds(after->fault))
                            : json_null());
    return object;
}

static json_t *trial_json(const struct search *search, const struct trial *trial)
{
    return json_pack("{sosssfsfsssososo}", "command",
                     json_text(text_or(shell_command(&trial->installed.steps), "")), "outcome",
                     trial_outcome_names[trial->outcome], "seconds", trial->seconds, "own_seconds",
                     trial->own_seconds, "purpose", trial_purpose_names[trial->purpose], "reason",
                     json_text(trial->reason), "seen", json_text(trial_observation(search, trial)),
                     "changes", changes_json(&trial->installed.changes));
}

/* The diagnosis is of the copy, which is gone when this is read. */
static json_t *with_original_paths(const struct search *search, json_t *value)
{
    const char *text = json_encode(value, JSON_ENCODE_ANY);
    return json_loads(sandbox_undo_paths(&search->bench->sandbox, text), JSON_DECODE_ANY, NULL);
}

json_t *trials_json(const struct search *search, bool applied)
{
    const struct trial *cure = search->cure;
    const struct fault *first = search->first.fault;
    json_t *trials = json_array();
    EACH (trial, search->trials)
        json_array_append_new(trials,
                              with_times(trial_json(search, *trial),
                                         search->baseline ? (*trial)->parent : NULL, *trial));
    struct fix fix = cure ? trial_fix(cure, text_format("With %s, %s:", trial_describe(cure),
                                                        trial_observation(search, cure)))
                          : (struct fix){0};
    text_list remarks = search_remarks(search);
    json_t *result = json_pack(
        "{sbsososososbsbsoso}", "needed", first->kind != FAULT_NONE, "failure",
        with_original_paths(search, failure_json(first->diagnosis)), "seen",
        json_text(trial_observation(search, cure ? cure : &search->first)), "fix",
        cure ? fix_json(&fix) : json_null(), "changes",
        cure ? changes_json(&cure->installed.changes) : json_array(), "applied", applied, "offline",
        search->bench->catalogue.offline, "notes", json_texts(&remarks), "trials", trials);
    return with_times(result, search->baseline, cure);
}
