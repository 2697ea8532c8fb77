/* `fix --undo`, and what is done about an --apply or an --undo that was cut short. */
#ifndef REPORT_CLI_FIX_UNDO_H
#define REPORT_CLI_FIX_UNDO_H

#include "report/base/failure.h"
#include "report/cli/options.h"

int fix_undo(const struct options *options);

/* Both are for struct claim_terms. */
bool fix_is_whole(const char *prefix, struct failure *failure);
void fix_roll_back(const char *prefix);

#endif
