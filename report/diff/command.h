/* What differs in how two jobs were started: their arguments, and the variables that tune them. */
#ifndef REPORT_DIFF_COMMAND_H
#define REPORT_DIFF_COMMAND_H

#include "report/diff/traits.h"

/* Adds to each set the traits that both traces can tell. No secret is in what they show. */
void command_traits_add(struct trait_set sets[2], const struct diagnosis *const runs[2]);

#endif
