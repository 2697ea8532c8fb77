/* The releases of nvcc and g++ that a build had, and could have had. None of them is run. */
#ifndef REPORT_MACHINE_STATE_COMPILERS_H
#define REPORT_MACHINE_STATE_COMPILERS_H

#include "report/machine/host_state.h"
#include "report/packages/job.h"

/* `nvccs` are the files that may exist, the one that the build used first. */
void state_survey_compilers(struct host_state *state, const struct job *job,
                            const text_list *nvccs);

#endif
