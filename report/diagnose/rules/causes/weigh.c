#include "report/diagnose/rules/causes/weigh.h"

#include <string.h>

#include "report/base/units.h"

enum { MOST_CANDIDATES = 3 };

struct candidate {
    enum cause_id id;
    enum proof proof;
    struct finding *draft;
};
typedef LIST(struct candidate) candidate_list;

static struct candidate candidate_test(const struct inquiry *inquiry, enum cause_id id)
{
    static cause_tests *const files[] = {
        &build_tests, &driver_tests,  &file_tests,    &gpu_tests,  &host_tests,   &gpu_memory_tests,
        &rank_tests,  &weights_tests, &library_tests, &tool_tests, &program_tests};
    struct candidate candidate = {id, PROOF_NONE, NEW(struct finding)};
    candidate.draft->basis = BASIS_MEASURED;
    for (size_t i = 0; i < COUNT(files); i++)
        if ((*files[i])[id])
            candidate.proof = (*files[i])[id](inquiry, candidate.draft);
    return candidate;
}

static candidate_list candidates_test(const struct inquiry *inquiry)
{
    candidate_list all = {0};
    for (size_t i = 0; i < MOST_RARE_CAUSES && inquiry->topic->rare[i]; i++) {
        struct candidate rare = candidate_test(inquiry, inquiry->topic->rare[i]);
        if (rare.proof == PROOF_FOR)
            *LIST_ADD(all) = rare;
    }
    for (size_t i = 0; i < MOST_CAUSES && inquiry->topic->causes[i]; i++)
        *LIST_ADD(all) = candidate_test(inquiry, inquiry->topic->causes[i]);
    return all;
}

static struct fix fix_of_row(const char *summary, const char *command, const char *settings)
{
    struct fix fix = {.summary = summary};
    if (command)
        *LIST_ADD(fix.steps) = text_starts(command, "sudo ")
                                   ? step_run_on_host(command + strlen("sudo "))
                                   : step_run(command);
    text_list each = texts_split(settings, " ");
    EACH (setting, each)
        *LIST_ADD(fix.steps) = step_set(text_slice(*setting, strcspn(*setting, "=")),
                                        text_between(*setting, "=", " "));
    fix.partial = true;
    return fix;
}

void finding_advise_cure(struct finding *finding, enum cause_id id, const char *summary)
{
    const struct cause *cause = cause_at(id);
    finding_wants(finding, (struct remedy){.fix = fix_of_row(text_or(summary, cause->cure),
                                                             cause->command, cause->settings)});
}

static void check_advise(struct finding *finding, const struct topic *topic)
{
    if (topic->check)
        finding_wants(finding, (struct remedy){.fix = fix_of_row(topic->check, topic->command,
                                                                 topic->settings)});
}

static struct finding *finding_finish(struct finding *finding, const struct inquiry *inquiry,
                                      enum cause_id id)
{
    finding->severity = cause_at(id)->blameless ? SEVERITY_NOTE : SEVERITY_ERROR;
    finding->key = text_format("%s %d", id ? "cause" : inquiry->topic->name, id);
    if (inquiry->state->late_s && finding->evidence.count) {
        finding->basis = BASIS_INFERRED;
        finding_say(finding, "", "The machine was looked at %s after the job ended.",
                    units_duration((double)inquiry->state->late_s));
    }
    return finding;
}

static struct finding *single_cause(const struct inquiry *inquiry, const struct candidate *only,
                                    const char *hedge)
{
    struct finding *finding = only->draft;
    if (!finding->headline)
        finding->headline =
            text_format("%s%s %s", inquiry->topic->headline, hedge, cause_at(only->id)->statement);
    if (!finding->remedies.count)
        finding_advise_cure(finding, only->id, NULL);
    return finding;
}

static struct finding *proved_among(const struct inquiry *inquiry, const candidate_list *all)
{
    EACH (candidate, *all)
        if (candidate->proof == PROOF_FOR)
            return finding_finish(single_cause(inquiry, candidate, ":"), inquiry, candidate->id);
    return NULL;
}

struct finding *causes_prove(const struct inquiry *inquiry)
{
    candidate_list all = candidates_test(inquiry);
    return proved_among(inquiry, &all);
}

static void evidence_take(struct finding *finding, const struct finding *draft)
{
    EACH (line, draft->evidence) {
        bool repeated = false;
        EACH (known, finding->evidence)
            repeated |= text_equal(known->text, line->text);
        if (!repeated)
            *LIST_ADD(finding->evidence) = *line;
    }
}

void finding_adopt(struct finding *finding, const struct finding *cause)
{
    finding->headline = cause->headline;
    finding->basis = cause->basis;
    finding->key = cause->key;
    finding->remedies = cause->remedies;
    evidence_take(finding, cause);
}

static struct finding *several_causes(const struct inquiry *inquiry, const candidate_list *open)
{
    struct finding *finding = NEW(struct finding);
    const char *headline = inquiry->topic->headline;
    EACH (candidate, *open)
        headline = text_or(candidate->draft->headline, headline);
    finding->headline = text_format(
        "%s; %s", headline, open->count ? "the likely causes follow" : "the cause is unknown");
    check_advise(finding, inquiry->topic);
    for (size_t i = 0; i < open->count && i < MOST_CANDIDATES; i++) {
        const struct cause *cause = cause_at(open->items[i].id);
        finding_say(finding, "maybe", "%zu" TEXT_CELL "%s", i + 1, cause->statement);
        finding_advise_cure(finding, open->items[i].id,
                            text_format("For %zu: %s", i + 1, cause->cure));
    }
    return finding;
}

struct finding *causes_weigh(const struct inquiry *inquiry)
{
    candidate_list all = candidates_test(inquiry), open = {0};
    struct finding *finding = proved_among(inquiry, &all);
    if (finding)
        return finding;
    EACH (candidate, all)
        if (candidate->proof == PROOF_NONE)
            *LIST_ADD(open) = *candidate;
    if (open.count == 1) {
        finding = single_cause(inquiry, open.items, all.count > 1 ? ", most likely because" : ":");
        /* A command would only show again what has ruled the others out. */
        if (all.count == 1 || inquiry->topic->settings)
            check_advise(finding, inquiry->topic);
    } else {
        finding = several_causes(inquiry, &open);
    }
    finding->basis = BASIS_INFERRED;
    EACH (candidate, all)
        if (candidate->draft != finding)
            evidence_take(finding, candidate->draft);
    return finding_finish(finding, inquiry, open.count == 1 ? open.items[0].id : CAUSE_NONE);
}
