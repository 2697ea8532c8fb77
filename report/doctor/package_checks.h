/* Checks every compiled package that one Python can import, each after the framework that it
 * imports. */
#ifndef REPORT_DOCTOR_PACKAGE_CHECKS_H
#define REPORT_DOCTOR_PACKAGE_CHECKS_H

#include "report/doctor/preloads.h"
#include "report/doctor/simulate_loads.h"
#include "report/machine/package_check.h"

/* The rules weigh every process against every package, and nobody reads so many findings. Packages
 * beyond these are still checked, and listed with their reasons. */
enum { MOST_FAILING_PROCESSES = 100 };

/* `simulations` holds the frameworks' already. A package that fails or that uses the GPU adds its
 * own, for the rules to judge. `bare` has imported nothing. */
package_check_list packages_check(simulation_list *simulations, const struct simulation *bare,
                                  struct python_packages packages);

#endif
