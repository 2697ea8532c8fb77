#include "report/knowledge/activity.h"

#include <stddef.h>

const char *const activity_names[] = {"other",   "peers",     "import", "read",    "network",
                                      "warm-up", "gpu-start", "wait",   "compile", NULL};

bool activity_recurs(enum activity activity)
{
    return activity == ACTIVITY_OTHER || activity == ACTIVITY_PEERS || activity == ACTIVITY_READ ||
           activity == ACTIVITY_NETWORK;
}
