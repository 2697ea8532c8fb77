/* Runs the rules, in the order that rules/table.c gives and explains, and settles what is reported:
 * which rule explains what, how severe each finding is beside the others, and which comes first. */
#ifndef REPORT_DIAGNOSE_PRECEDENCE_H
#define REPORT_DIAGNOSE_PRECEDENCE_H

#include "report/diagnose/rules/ranks/groups.h"

/* Fills in the examination's `findings` and `explained`. */
void precedence_apply_rules(struct examination *exam);

/* The findings of all cohorts and of the ranks: each cause once, the root cause first. */
finding_list precedence_merge(const examination_list *exams, const struct rank_summary *ranks);

#endif
