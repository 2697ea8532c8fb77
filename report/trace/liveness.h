/* Tells whether a traced process of this host still runs. */
#ifndef REPORT_TRACE_LIVENESS_H
#define REPORT_TRACE_LIVENESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `start_us` tells it from a later process with the same pid. */
bool liveness_check(int pid, int64_t start_us);

/* Whether it runs, was started since then, and has this NAME=VALUE in its environment; and how many
 * such there are. */
bool liveness_is_marked(int pid, const char *entry, int64_t since_us);
size_t liveness_count_marked(const char *entry, int64_t since_us);

#endif
