#ifndef REPORT_DIAGNOSE_RULES_CAUSES_WEIGH_H
#define REPORT_DIAGNOSE_RULES_CAUSES_WEIGH_H

#include "report/diagnose/rules/causes/inquiry.h"

/* Tests the topic's causes. The finding names the one that is proved, or that alone is left; or
 * else up to three, with the command that decides. It explains no symptom yet. */
struct finding *causes_weigh(const struct inquiry *inquiry);

/* The same, but NULL unless a cause is proved. */
struct finding *causes_prove(const struct inquiry *inquiry);

/* For a rule that has a finding of its own: takes the headline, evidence and remedies of `cause`.
 */
void finding_adopt(struct finding *finding, const struct finding *cause);

/* Adds the cure of the table. `summary` takes the place of its words, unless it is NULL. */
void finding_advise_cure(struct finding *finding, enum cause_id id, const char *summary);

#endif
