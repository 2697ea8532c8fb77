/* Judges what each failed load cost the program. Most cost nothing: they are probes. The reasoning
 * is in docs/findings.md. */
#ifndef REPORT_DIAGNOSE_OUTCOME_LOADS_H
#define REPORT_DIAGNOSE_OUTCOME_LOADS_H

#include "report/diagnose/outcome/fate.h"
#include "report/diagnose/symptoms/problem.h"

/* Each problem once, with its `severity`, `fatal`, `need_guessed` and `optional`. */
problem_list problems_judge(const struct fate *fate, const problem_list *found);

#endif
