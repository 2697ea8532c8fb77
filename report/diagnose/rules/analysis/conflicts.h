/* The conflicts behind a cohort's exceptions. */
#ifndef REPORT_DIAGNOSE_RULES_ANALYSIS_CONFLICTS_H
#define REPORT_DIAGNOSE_RULES_ANALYSIS_CONFLICTS_H

#include "report/diagnose/rules/base/examination.h"

struct open_conflict {
    const struct symptom *symptom; /* NULL for a conflict that `doctor` read from the files */
    struct conflict conflict;
};
typedef LIST(struct open_conflict) open_conflict_list;

/* Whether the faults of the whole environment are told here: in the first process of `doctor`. */
bool exam_audits_environment(const struct examination *exam);

/* Those of the kinds from `first` to `last` whose exceptions no earlier rule explains. */
open_conflict_list exam_open_conflicts(const struct examination *exam, enum conflict_kind first,
                                       enum conflict_kind last);

/* The crashes in a package's code whose stack has both ends of a requirement that is not met. */
open_conflict_list exam_open_crashes(const struct examination *exam);

/* A finding that explains the exception. One cause may be given several times: they merge. */
struct finding *findings_explain_conflict(finding_list *findings, const struct open_conflict *open,
                                          const char *format, ...) PRINTF(3);

/* The party's package among the facts, or else one made of what the party knows. NULL for Python
 * and for the user's own code. */
const struct package *exam_party_package(const struct examination *exam, const struct party *party);

#endif
