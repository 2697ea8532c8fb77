/* Finds the file of weights that a reader refused. Most readers do not name it. */
#ifndef REPORT_MACHINE_STATE_WEIGHTS_H
#define REPORT_MACHINE_STATE_WEIGHTS_H

#include "report/machine/host_state.h"
#include "report/packages/job.h"

/* Each list of `clues` holds words that may be a file, a folder or a model's name on Hugging Face.
 * The most direct list comes first, and the search ends with the first that leads to a flaw. */
typedef LIST(text_list) clue_list;

void state_survey_weights(struct host_state *state, const struct job *job, const char *message,
                          const clue_list *clues);

/* Where Hugging Face's client keeps its downloads, or NULL. */
const char *hub_cache_of(const setting_list *variables, const char *cwd);

#endif
