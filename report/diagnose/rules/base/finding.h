/* One cause, with its evidence and its cures. */
#ifndef REPORT_DIAGNOSE_RULES_BASE_FINDING_H
#define REPORT_DIAGNOSE_RULES_BASE_FINDING_H

#include "report/base/text.h"
#include "report/diagnose/symptoms/cost.h"
#include "report/diagnose/symptoms/symptom.h"
#include "report/steps/fix.h"
#include "report/trace/trace.h"

enum basis { BASIS_MEASURED, BASIS_INFERRED, BASIS_PREDICTED };
extern const char *const severity_names[], *const basis_names[];

struct evidence {
    const char *label; /* one short word, or "" for a sentence */
    const char *text;  /* with TEXT_CELL in it, a table row; rows under one label line up */
    double share;      /* of the largest row's amount, for a renderer that draws bars; else 0 */
};
typedef LIST(struct evidence) evidence_list;

struct problem;
struct held;
typedef LIST(const struct problem *) problem_selection;
typedef LIST(const struct symptom *) symptom_selection;

/* What a finding accounts for, so that no later rule reports it again. */
struct explained {
    problem_selection problems;
    symptom_selection symptoms;
    LIST(const struct held *) libraries;
    bool gpu; /* why the GPU cannot be used at all */
};

struct finding {
    enum severity severity;
    enum basis basis;
    struct cost cost; /* of the symptoms that it explains, as outcome/ judged them */
    const char *headline;
    text_list libraries;        /* the culprits only */
    package_selection packages; /* the guilty ones; if a rule names none, those of `libraries` */
    evidence_list evidence;
    LIST(struct remedy *) remedies; /* what would cure it, the best first */
    struct explained explains;
    bool whole_job; /* it is about no process in particular */
    bool on_cpu;    /* it keeps one package off the GPU, which others may still use */

    /* What tells it from the other findings of its rule, so that those of several processes with
     * one key are one cause. If a rule gives none, that is its check, its packages and its first
     * culprit. */
    const char *key;

    /* precedence.c fills these in. */
    const struct rule *rule;
    const struct examination *exam; /* in which it was made; NULL for one about ranks */
    LIST(const struct process *) processes;

    fix_list fixes; /* what fixes/ made of the remedies */
};
typedef LIST(struct finding *) finding_list;

struct finding *findings_add(finding_list *findings, enum severity severity, enum basis basis,
                             const char *format, ...) PRINTF(4);

static inline bool finding_costs_gpu(const struct finding *finding)
{
    return finding->explains.gpu || finding->on_cpu;
}

void finding_bears(struct finding *finding, struct cost cost);

/* The finding is then an error if the symptom ended the job, or led to that. */
void finding_explains_symptom(struct finding *finding, const struct symptom *symptom);
bool explained_has_symptom(const struct explained *explained, const struct symptom *symptom);

void finding_explains_library(struct finding *finding, const struct held *held);
bool explained_has_library(const struct explained *explained, const struct held *held);
bool explained_has_problem(const struct explained *explained, const struct problem *problem);

void finding_say(struct finding *finding, const char *label, const char *format, ...) PRINTF(3);

#endif
