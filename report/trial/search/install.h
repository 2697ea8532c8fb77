/* Takes the user's steps in the copy, and checks that they did no harm there. */
#ifndef REPORT_TRIAL_SEARCH_INSTALL_H
#define REPORT_TRIAL_SEARCH_INSTALL_H

#include "report/trial/search/bench.h"
#include "report/trial/search/moves.h"

struct installation_result {
    step_list steps;
    const char *refusal; /* why the job is not worth running after them, or NULL */
    const struct stock *stock;
    package_change_list changes;
    setting_list variables; /* that the steps set */
};

/* Starts from a fresh copy. False if that cannot be had. */
bool install_moves(struct bench *bench, const move_list *moves, struct installation_result *result,
                   struct failure *failure);

#endif
