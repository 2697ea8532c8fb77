/* Where a rank stood while it, or another rank, was getting nowhere. Times are nanoseconds since
 * the watch began. */
#ifndef REPORT_TRACE_STAND_H
#define REPORT_TRACE_STAND_H

#include "report/base/schema.h"
#include "report/trace/stretch.h"

/* From STAND_NATIVE on, the later one here is the surer sign of a wait for other ranks. */
enum stand_place {
    STAND_ELSEWHERE,
    STAND_SERVING,    /* it waits for a request, or for what the user types */
    STAND_NATIVE,     /* in compiled code, which the Python stack does not name */
    STAND_LIKELY,     /* in a function that waits for collectives among other things */
    STAND_COLLECTIVE, /* in a function that does nothing else */
    STAND_RENDEZVOUS,
};

enum rank_link { LINK_UNKNOWN, LINK_GLOO, LINK_NCCL };
enum stand_end { STAND_GOES_ON, STAND_MOVED, STAND_GONE };
extern const char *const stand_end_names[];

struct stand_frame {
    const char *file, *function;
    int64_t line; /* 0 if it is not known */
    bool users;   /* it is neither Python's own nor installed */
};

/* It is saved: add fields, never rename them. */
struct stand {
    int64_t from; /* it has not moved since */
    bool moving;  /* it was only looked at because another rank stood still */
    bool stopped; /* by a signal or a debugger */
    enum stand_place place;
    bool receives; /* its collective is one in which a rank can wait for work from another */
    int64_t site;  /* a hash of its stack */

    enum activity activity;
    enum thread_state state;
    const char *what;                /* the subject of the activity, or the function that waits */
    LIST(struct stand_frame) frames; /* the innermost first: a few, and then only the user's */

    bool numbered;
    int64_t rank, world_size; /* the second is 0 if it is not known */
    const char *master;       /* the host and port at which the ranks meet, or NULL */
    enum rank_link link;

    /* These come from the lines' times, and from the lines that follow. */
    int64_t at, until;
    enum stand_end end;
    int64_t gone_at; /* in a rank's last stand, when its process ended; else 0 */
};
typedef LIST(struct stand) stand_list;
extern const struct schema stand_schema;

#endif
