/* The driver that `doctor --driver` names, which this machine need not have. */
#ifndef REPORT_DOCTOR_OTHER_DRIVER_H
#define REPORT_DOCTOR_OTHER_DRIVER_H

#include "report/base/failure.h"
#include "report/doctor/simulate_loads.h"
#include "report/machine/facts.h"

/* Reads "580.65.06", "580" or "R580". */
bool other_driver_parse(const char *text, const char **version, struct failure *failure);

/* Has that driver answer the stack's requests for one. Its files have a name but no folder. A stub
 * that the loader would take stays, since it would win on any machine. Returns the file of libcuda,
 * or NULL if that is a stub. */
const char *other_driver_install(struct simulation *stack, const char *version);

/* Drops what the survey saw of this machine's own driver, and with `gpu_too` of its GPUs. */
void other_driver_forget_own(struct system *system, bool gpu_too);

#endif
