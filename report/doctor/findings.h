/* Joins what the loader's model, the audit of the environment and the imports have found. */
#ifndef REPORT_DOCTOR_FINDINGS_H
#define REPORT_DOCTOR_FINDINGS_H

#include "report/diagnose/diagnosis.h"
#include "report/doctor/imports.h"

/* Whether it is about packages as they stand, and about no process of the prediction. */
bool finding_is_of_environment(const struct finding *finding);

/* Drops a finding of the audit where another tells the same fault better. */
void findings_drop_repeats(struct diagnosis *diagnosis);

/* Adds the findings of a package's import, and brings its check up to date. */
void findings_add_import(struct diagnosis *diagnosis, struct package_check *check,
                         const struct import_result *result);

/* Puts the worst first, and counts them anew. */
void findings_settle(struct diagnosis *diagnosis);

#endif
