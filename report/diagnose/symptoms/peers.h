/* The ranks of a job as the watcher saw them, also those that the program numbered by itself. Times
 * are microseconds since 1970, so that those of several hosts can be compared. */
#ifndef REPORT_DIAGNOSE_SYMPTOMS_PEERS_H
#define REPORT_DIAGNOSE_SYMPTOMS_PEERS_H

#include "report/trace/ranks.h"

struct peer {
    int number; /* or NOT_KNOWN */
    int pid;
    const char *host;
    const struct process *process; /* NULL if it left no trace of its own */
    const struct watched *watched; /* never NULL, but empty if it was not watched */
};
typedef LIST(const struct peer *) peer_list;

/* By number. None where nothing was watched. */
peer_list peers_find(const struct trace *trace);

/* The moment of a time in its spans or stands. */
int64_t peer_time_us(const struct peer *peer, int64_t ns);

/* The last that was noted by then, or NULL. */
const struct stand *peer_stand_at(const struct peer *peer, int64_t time_us);

bool stand_is_wait(const struct stand *stand, enum stand_place least);
double stand_seconds(const struct stand *stand);

/* Whether `wait` is that of a server's worker, while `other` has no request to hand out. */
bool stand_is_for_want_of_work(const struct stand *wait, const struct stand *other);

#endif
