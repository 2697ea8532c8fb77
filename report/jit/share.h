/* A part of the time that a job spent compiling. */
#ifndef REPORT_JIT_SHARE_H
#define REPORT_JIT_SHARE_H

#include "report/trace/trace.h"

/* The time of one library, one compiler, or one compiler on behalf of one library. */
struct jit_share {
    const char *path;              /* NULL where it is not known, or not the point */
    const char *compiler;          /* NULL for the driver's, and likewise */
    const struct process *process; /* one that had a part in it */
    double seconds;
    int64_t compiles;
    bool inferred;        /* some of it is */
    bool warm;            /* this compiler took nearly everything from its cache */
    double covered_until; /* while it is being added up */
};
typedef LIST(struct jit_share *) share_list; /* the longest first */

#endif
