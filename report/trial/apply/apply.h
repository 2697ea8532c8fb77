/* Takes the steps of a proved cure in the user's own environment. */
#ifndef REPORT_TRIAL_APPLY_APPLY_H
#define REPORT_TRIAL_APPLY_APPLY_H

#include "report/trial/search/record.h"

/* Whether it has a step that changes files. Only the user's shell can set a variable. */
bool cure_changes_files(const struct trial *cure);

/* It has either the result that was proved, or none: the message of a failure says which state the
 * environment is in. */
bool apply_cure(const struct search *search, struct failure *failure);

#endif
