/* The libraries that no package owns, and in which programs are known to crash. */
#ifndef REPORT_KNOWLEDGE_FAILURES_CRASH_OWNERS_H
#define REPORT_KNOWLEDGE_FAILURES_CRASH_OWNERS_H

#include <stdbool.h>

struct crash_owner {
    const char *patterns; /* for fnmatch() on the whole path, joined by spaces */
    const char *owner;    /* "NVIDIA's driver" */
    const char *cure;
    bool draws; /* it serves OpenGL, which Mesa can do without it */
};

/* NULL for any other file. */
const struct crash_owner *crash_owner_find(const char *path);

#endif
