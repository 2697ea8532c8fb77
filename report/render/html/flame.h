/* The flame chart of each rank or process: a strip of its phases, and its calls below that. */
#ifndef REPORT_RENDER_HTML_FLAME_H
#define REPORT_RENDER_HTML_FLAME_H

#include "report/diagnose/diagnosis.h"

struct flame_bar {
    int64_t start, ns;
    int depth; /* 0 in the strip */
    const char *name;
    enum activity activity;                 /* of a call, ACTIVITY_OTHER unless it had only one */
    const struct python_function *function; /* NULL in the strip */
    int64_t state_ns[THREAD_STATE_COUNT];
};
typedef LIST(struct flame_bar) flame_bar_list;

struct flame_row {
    const char *name;   /* "rank 3", or the program and its pid */
    const char *remark; /* that it kept the others waiting, or NULL */
    const struct watched *watched;
};
typedef LIST(struct flame_row) flame_row_list;

/* Of more than `most`, the late ranks are kept, then the other ranks, then the busiest processes.
 * `all` is how many there were. */
flame_row_list flame_rows(const struct diagnosis *diagnosis, size_t most, size_t *all);

/* By their starts, which count from `origin`, and then by depth. Of more than `most` the longest
 * are kept, and the rest are added to `left_out`. */
flame_bar_list flame_bars(const struct watched *watched, int64_t origin, size_t most,
                          size_t *left_out);

#endif
