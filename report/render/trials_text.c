#include "report/base/units.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/packages/metadata.h"
#include "report/render/failure.h"
#include "report/render/finding.h"
#include "report/render/trial_words.h"
#include "report/render/trials.h"
#include "report/trial/apply/apply.h"
#include "report/trial/search/rule_fixes.h"
#include "report/trial/search/slow_start.h"
#include "report/trial/search/timed_run.h"

enum { LABEL_COLUMN = 2, TEXT_COLUMN = 11, LONGEST_OBSERVATION = 200, MOST_FINDINGS = 2 };

static void row_print(struct terminal *terminal, enum style style, const char *label,
                      const char *text)
{
    terminal_move_to(terminal, LABEL_COLUMN);
    terminal_write(terminal, style, label);
    terminal_move_to(terminal, terminal->column < TEXT_COLUMN ? TEXT_COLUMN : terminal->column + 1);
    terminal_wrap(terminal, STYLE_PLAIN, TEXT_COLUMN, text);
    fflush(terminal->stream);
}

void trials_print_notice(struct terminal *terminal, const struct search_limits *limits)
{
    terminal_wrap(
        terminal, STYLE_PLAIN, 0,
        text_format("cudatrace: the command will run more than once, in a private copy of "
                    "its environment. Limits: %s, %s, %s of downloads.",
                    text_count(limits->trials, "trial"),
                    text_format("%g minutes", limits->seconds / 60),
                    units_bytes((uint64_t)limits->bytes)));
    terminal_end_line(terminal);
    fflush(terminal->stream);
}

void trials_print_first(struct terminal *terminal, const struct search *search)
{
    if (search->first.fault->kind)
        row_print(terminal, STYLE_ERROR, "failed",
                  text_shorten(trial_observation(search, &search->first), LONGEST_OBSERVATION));
}

void trial_print_start(struct terminal *terminal, const struct trial *trial)
{
    row_print(terminal, STYLE_STRONG, text_format("trial %zu", trial->number),
              text_format("%s, %s", trial_describe(trial), trial->reason));
}

void trial_print_end(struct terminal *terminal, const struct search *search,
                     const struct trial *trial)
{
    bool is_news = trial->purpose == PURPOSE_SPEED ||
                   (trial->outcome != TRIAL_CURED && trial->outcome != TRIAL_SAME);
    const char *news = text_shorten(trial_observation(search, trial), LONGEST_OBSERVATION);
    row_print(terminal, STYLE_PLAIN, "",
              text_format("%s (%s)%s%s", trial_outcome_names[trial->outcome],
                          units_duration(trial->seconds), is_news ? ": " : "",
                          is_news ? news : ""));
}

static void changes_print(struct terminal *terminal, const struct installation_result *installed)
{
    text_list rows = {0};
    EACH (step, installed->steps)
        if (step->kind == STEP_REINSTALL)
            EACH (each, step->packages)
                texts_add(&rows, text_format("%s" TEXT_CELL "installed again",
                                             metadata_requirement(*each).name));
    EACH (change, installed->changes)
        texts_add(&rows,
                  text_format("%s" TEXT_CELL "%s -> %s", change->name,
                              text_or(change->before, "absent"), text_or(change->after, "absent")));
    if (!rows.count)
        return;
    terminal_move_to(terminal, LABEL_COLUMN);
    terminal_write(terminal, STYLE_PLAIN, "changes");
    terminal_table(terminal, TEXT_COLUMN, &rows);
}

static void remarks_print(struct terminal *terminal, const struct search *search)
{
    text_list remarks = search_remarks(search);
    EACH (remark, remarks)
        row_print(terminal, STYLE_NOTE, "note", *remark);
}

static void cure_print(struct terminal *terminal, const struct search *search, bool to_apply)
{
    const struct trial *cure = search->cure;
    terminal_wrap(terminal, STYLE_STRONG, LABEL_COLUMN,
                  text_format("Cured in the copy: %s.", trial_observation(search, cure)));
    changes_print(terminal, &cure->installed);
    remarks_print(terminal, search);
    struct fix fix = trial_fix(
        cure, !cure_changes_files(cure) ? "Paste this into the shell that starts the job:"
              : to_apply
                  ? "Now running this. If it is cut short, `cudatrace fix --undo` puts all back:"
                  : "Nothing has changed yet. Add --apply, or paste this:");
    fix_print(terminal, "fix", &fix);
}

static bool is_for_trial(const struct fix *fix)
{
    return fix->steps.count && fix->steps.items[0].kind == STEP_RUN_JOB &&
           texts_have(&fix->steps.items[0].words, "--apply");
}

/* Those that took root, a driver or a person were not tried, and may well be the cure. */
static void untried_print(struct terminal *terminal, const struct search *search)
{
    const struct fault *fault = search->furthest->fault;
    size_t shown = 0;
    EACH (each, fault->diagnosis->findings) {
        const struct finding *finding = *each;
        if ((finding->severity != SEVERITY_ERROR && finding != fault->finding) ||
            shown++ >= MOST_FINDINGS)
            continue;
        terminal_end_line(terminal);
        struct finding plain = *finding;
        plain.headline = sandbox_undo_paths(&search->bench->sandbox, finding->headline);
        finding_print_headline(terminal, &plain);
        EACH (fix, finding->fixes) {
            struct fix own = fix_for_original(search->bench, fix);
            if (!is_for_trial(fix) && !fix_can_be_tried(search->bench, &own))
                fix_print(terminal, "untried", &own);
        }
    }
}

static void defeat_print(struct terminal *terminal, const struct search *search)
{
    const struct trial *furthest = search->furthest;
    terminal_wrap(
        terminal, STYLE_STRONG, LABEL_COLUMN,
        search->trials.count ? text_format("No cure was found in %s, and nothing was changed.",
                                           text_count(search->trials.count, "trial"))
        : search->stopped
            ? "No trial could be made, and nothing was changed."
            : "No cure was found: nothing points to a package or a setting that can be tried.");
    if (furthest->fault->suspects.count)
        row_print(terminal, STYLE_PLAIN, "involved", texts_join_prose(&furthest->fault->suspects));
    else if (furthest->fault->diagnosis->outcome->root &&
             !furthest->fault->diagnosis->counts[SEVERITY_ERROR])
        row_print(terminal, STYLE_PLAIN, "job", failure_verdict(furthest->fault->diagnosis));
    if (furthest->number) {
        struct fix fix =
            trial_fix(furthest, text_format("Trial %zu got past the first failure, and then met "
                                            "another. It is no cure:",
                                            furthest->number));
        fix_print(terminal, "furthest", &fix);
    }
    remarks_print(terminal, search);
    untried_print(terminal, search);
}

static void speed_print(struct terminal *terminal, const struct search *search)
{
    const struct trial *cure = search->cure;
    const char *before = units_duration(timed_run_seconds(search->baseline->fault));
    terminal_end_line(terminal);
    terminal_wrap(terminal, STYLE_STRONG, LABEL_COLUMN,
                  cure ? "The job works, and starts faster with these settings."
                       : text_format("The job works, and takes %s. No setting that was tried made "
                                     "it faster.",
                                     before));
    if (!cure)
        return;
    row_print(terminal, STYLE_PLAIN, "before", before);
    row_print(terminal, STYLE_PLAIN, "after", units_duration(timed_run_seconds(cure->fault)));
    bool fills = false;
    for (const struct trial *each = cure; each; each = each->parent)
        fills |= each->filling != NULL;
    struct fix fix = trial_fix(
        cure, text_format("Paste this into the shell that starts the job.%s",
                          fills ? " Its first run will fill the cache, and later ones gain:" : ""));
    fix_print(terminal, "fix", &fix);
}

/* The cures of a slow start that are no settings, from the last run that counts. */
static void slowness_print(struct terminal *terminal, const struct search *search)
{
    const struct trial *last = search->cure       ? search->cure
                               : search->baseline ? search->baseline
                                                  : &search->first;
    EACH (each, last->fault->diagnosis->findings) {
        const struct finding *finding = *each;
        if (!finding->fixes.count || !fix_saving(finding->fixes.items) ||
            slow_start_can_try(finding->fixes.items) || !slow_start_concerns_user(search, finding))
            continue;
        struct finding plain = *finding;
        plain.headline = sandbox_undo_paths(&search->bench->sandbox, finding->headline);
        struct fix own = fix_for_original(search->bench, finding->fixes.items);
        terminal_end_line(terminal);
        finding_print_headline(terminal, &plain);
        fix_print(terminal, "untried", &own);
    }
}

/* They did not cost the job its end or its GPU, but "no cure is needed" must not hide them. */
static void warnings_print(struct terminal *terminal, const struct search *search)
{
    size_t shown = 0;
    EACH (each, search->first.fault->diagnosis->findings) {
        struct finding plain = **each;
        if (plain.severity != SEVERITY_WARNING || plain.rule->consequence == CONSEQUENCE_SLOW ||
            shown++ >= MOST_FINDINGS)
            continue;
        plain.headline = sandbox_undo_paths(&search->bench->sandbox, plain.headline);
        terminal_end_line(terminal);
        finding_print_headline(terminal, &plain);
    }
    if (shown)
        row_print(terminal, STYLE_PLAIN, "see", "cudatrace run gives the evidence and the fix.");
}

static void health_print(struct terminal *terminal, const struct search *search)
{
    if (search->trials.count)
        speed_print(terminal, search);
    else
        terminal_wrap(terminal, STYLE_STRONG, LABEL_COLUMN,
                      text_format("Nothing to cure in the copy: %s.%s",
                                  trial_observation(search, &search->first),
                                  search->first.fault->end == RUN_WORKING
                                      ? " If it fails later than that, raise --timeout."
                                      : " The copy does not use your .pyc files. If the job fails "
                                        "outside it, 'cudatrace run' says why."));
    remarks_print(terminal, search);
    slowness_print(terminal, search);
    warnings_print(terminal, search);
}

void trials_print_result(struct terminal *terminal, const struct search *search, bool to_apply)
{
    if (!search->first.fault->kind) {
        health_print(terminal, search);
        return;
    }
    terminal_end_line(terminal);
    if (search->cure)
        cure_print(terminal, search, to_apply);
    else
        defeat_print(terminal, search);
}

void trials_print_applied(struct terminal *terminal, const struct search *search)
{
    struct fix rest = {.summary = "Only your shell can set variables, so paste this too:"};
    EACH (step, search->cure->installed.steps)
        if (step_is_of_variable(step))
            *LIST_ADD(rest.steps) = *step;
    terminal_end_line(terminal);
    terminal_wrap(terminal, STYLE_STRONG, LABEL_COLUMN,
                  "Applied. To take it back: cudatrace fix --undo");
    if (rest.steps.count)
        fix_print(terminal, "fix", &rest);
}
