/* What there is to check on this machine: each framework of one Python, its other compiled
 * packages, and CUDA installations that no framework uses. */
#ifndef REPORT_DOCTOR_STACKS_H
#define REPORT_DOCTOR_STACKS_H

#include "report/doctor/simulate_loads.h"
#include "report/machine/package_check.h"

/* The job with those installations first on its library path. */
const struct job *job_with_search(const struct job *job, const text_list *search);

/* Never empty. The installations in `search` come first on the library path of each. */
simulation_list stacks_simulate(const struct job *python, const text_list *search,
                                package_check_list *checks);

#endif
