/* When some process of a job was waiting for its peers, and which processes those peers are. */
#ifndef REPORT_JIT_AWAITED_H
#define REPORT_JIT_AWAITED_H

#include "report/base/map.h"
#include "report/trace/trace.h"

struct peer_wait {
    double start, end;
};

struct peer_waits {
    LIST(struct peer_wait) times; /* in order and apart; in seconds from the origin */
    size_t next;
    struct map names;
};

struct peer_waits peer_waits_find(const struct trace *trace, int64_t origin_us);

/* "rank 1" or "pid 4711" for a process that has a rank or ever joined its peers; else NULL. */
const char *peer_waits_member(const struct peer_waits *waits, const struct watched *watched);

/* Whether one waited at `start`, which may not go back between calls. Lowers `*end` to the moment
 * at which the answer changes. */
bool peer_waits_cover(struct peer_waits *waits, double start, double *end);

#endif
