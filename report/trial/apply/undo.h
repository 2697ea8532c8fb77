/* Puts back the files that a journal has kept. */
#ifndef REPORT_TRIAL_APPLY_UNDO_H
#define REPORT_TRIAL_APPLY_UNDO_H

#include "report/trial/apply/journal.h"

/* It refuses where a later change would be lost. If it is cut short, it can be done again. */
bool undo(struct journal *journal, struct failure *failure);

#endif
