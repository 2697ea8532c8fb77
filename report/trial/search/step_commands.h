/* How a step is taken with no shell and no user at hand. */
#ifndef REPORT_TRIAL_SEARCH_STEP_COMMANDS_H
#define REPORT_TRIAL_SEARCH_STEP_COMMANDS_H

#include "report/steps/step.h"
#include "report/trial/search/bench.h"

/* Of a step that runs a command. To what the user would paste they add only what keeps an installer
 * from building, from asking, and from waiting for an index that is known to be out of reach. */
text_list step_words(const struct bench *bench, const struct step *step);
setting_list step_variables(const struct bench *bench, const struct step *step);

/* Of a step that sets a variable. */
void step_set_in(const struct step *step, setting_list *variables);

#endif
