/* The phases into which a job's time is divided. */
#ifndef REPORT_KNOWLEDGE_ACTIVITY_H
#define REPORT_KNOWLEDGE_ACTIVITY_H

#include <stdbool.h>

/* Where several go on at once, the later one here counts. */
enum activity {
    ACTIVITY_OTHER,
    ACTIVITY_PEERS,
    ACTIVITY_IMPORT,
    ACTIVITY_READ,
    ACTIVITY_NETWORK,
    ACTIVITY_WARM_UP,
    ACTIVITY_GPU_START,
    ACTIVITY_WAIT,
    ACTIVITY_COMPILE,
};

extern const char *const activity_names[]; /* it ends with NULL */

/* Whether a job may go in and out of it at every step of its work, and not only as it starts. */
bool activity_recurs(enum activity activity);

#endif
