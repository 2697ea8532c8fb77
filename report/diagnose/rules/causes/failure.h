/* Explains what a job said, and the calls that failed in it, by their topics. It comes after the
 * rules, since what they find in loads and files says more than any message. */
#ifndef REPORT_DIAGNOSE_RULES_CAUSES_FAILURE_H
#define REPORT_DIAGNOSE_RULES_CAUSES_FAILURE_H

#include "report/diagnose/rules/base/examination.h"
#include "report/knowledge/failures/topics.h"

struct topic_answer {
    const struct topic *topic;
    struct finding *finding; /* NULL if there is nothing to add */
    bool is_new;             /* otherwise a rule has made it */
    symptom_selection symptoms;
};
typedef LIST(struct topic_answer) topic_answer_list;

/* For the symptoms of one examination. `known` are the findings of all. */
topic_answer_list topics_answer(const struct examination *exam, const finding_list *known);

#endif
