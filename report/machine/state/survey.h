/* The steps that fill a host's state. Each can hang, so they belong under the watchdog. `root` is
 * "/" but in tests, and `failed_us` is the time of the failure, in microseconds since 1970. */
#ifndef REPORT_MACHINE_STATE_SURVEY_H
#define REPORT_MACHINE_STATE_SURVEY_H

#include "report/machine/host_state.h"
#include "report/machine/jit/cache_use.h"

/* gpus.c */

/* Asks NVML, which creates no context. Within a container its pids are those of the host. */
void state_survey_gpus(struct host_state *state, bool container, int64_t failed_us);
void state_survey_devices(struct host_state *state, const char *root);

/* limits.c */

struct limits limits_survey(const char *root);

/* How many processes the kernel has killed for memory in this process's cgroup, or where that does
 * not count them, on the machine. -1 if it is not known. */
int64_t oom_kills_count(const char *root);

/* network.c */

void state_survey_network(struct host_state *state, const char *home);
struct port_use port_survey(int number, int64_t failed_us);

/* places.c */

struct place_state place_survey(const char *path);

/* Adds the variable that would move it, if it lies in a cache. */
void place_survey_cache(struct place_state *place, const struct cache_user *user);

#endif
