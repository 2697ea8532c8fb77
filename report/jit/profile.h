/* Where a job's wall time went. Each moment counts once, for the weightiest activity that any of
 * its processes was in, so the rows add up to the whole. Times are seconds. */
#ifndef REPORT_JIT_PROFILE_H
#define REPORT_JIT_PROFILE_H

#include "report/jit/time.h"

/* A job that took this long always has its profile shown. */
#define PROFILE_SLOW_SECONDS 3.0

struct profile_row {
    enum activity activity;
    const char
        *what; /* as watched_stretch_subject() gives it, or the compiler; NULL if not known */
    double seconds, first_at;
    double late_seconds, late_at; /* the part that came long after the start, and from when */
    bool warm;                    /* a compiler that found nearly everything in its cache */
    double state_seconds[THREAD_STATE_COUNT]; /* all 0 where spans and not samples gave the row */

    /* Of its longest piece. Each may be NULL. */
    double longest_piece;
    const struct python_function *owner;
    const struct python_function *caller; /* the innermost of the user's own code */
    const char *awaited; /* "rank 1", where `what` is what that did while its peers waited */
};

struct profile_piece {
    double start, end;
    const struct profile_row *row;
};

struct profile {
    int64_t origin_us; /* since 1970 */
    double seconds;
    bool attached; /* it starts in the middle of the job */
    LIST(struct profile_row *)
    rows; /* by activity, then the longest first; the unnamed rest is last */
    LIST(struct profile_piece) pieces; /* in order; what lies between them has no name */
};

/* NULL where nothing was sampled. */
const struct profile *profile_make(const struct trace *trace, const struct jit_time *time);

enum thread_state profile_row_state(const struct profile_row *row); /* the one of most time */
double profile_activity_seconds(const struct profile *profile, enum activity activity);

#endif
