/* Other processes of this host, as far as /proc shows them. */
#ifndef REPORT_MACHINE_STATE_PROCESSES_H
#define REPORT_MACHINE_STATE_PROCESSES_H

#include "report/machine/host_state.h"

/* In microseconds since 1970, or -1 if it does not run. */
double process_birth_us(int pid);

/* It includes the time of the children that the process has waited for. */
double process_cpu_seconds(int pid);

/* A text that changes when it runs another program, or NULL in the middle of that exec. */
const char *process_layout(int pid);

/* False if it started after `failed_us`, and so cannot have been in the job's way. */
bool occupant_describe(struct occupant *occupant, int pid, int64_t failed_us);

/* A process that has this socket open, or 0. */
int process_with_socket(const char *inode);

/* By the kernel's name for it, which has 15 bytes at most. */
bool process_is_running(const char *name);

#endif
