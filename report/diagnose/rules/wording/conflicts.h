/* What the findings about Python's exceptions share. */
#ifndef REPORT_DIAGNOSE_RULES_WORDING_CONFLICTS_H
#define REPORT_DIAGNOSE_RULES_WORDING_CONFLICTS_H

#include "report/diagnose/rules/base/examination.h"

/* "peft 0.15.2", "Python 3.12", "train.py" */
const char *wording_party(const struct party *party);

/* The file and line that wanted the name, and the exception that a lazy importer hid. */
void finding_say_use(struct finding *finding, const struct examination *exam,
                     const struct conflict *conflict);

/* What has changed since the command last succeeded, or else what was installed last. The packages
 * in `first` are named before any others. */
void finding_say_history(struct finding *finding, const struct conflict_facts *facts,
                         const text_list *first);

#endif
