/* Turns moves into the steps that the user would take in their own environment. */
#ifndef REPORT_TRIAL_SEARCH_PLANNING_H
#define REPORT_TRIAL_SEARCH_PLANNING_H

#include "report/trial/search/bench.h"
#include "report/trial/search/moves.h"

/* The further moves without which these would break another package's requirement. False if that
 * package is one that must stay. */
bool planning_follow(struct bench *bench, const move_list *moves, move_list *followers);

/* None if the environment's installer cannot make them. */
step_list planning_steps(const struct bench *bench, const move_list *moves);

/* Whether an index may supply another release of it. */
bool package_may_move(const struct package *package);

#endif
