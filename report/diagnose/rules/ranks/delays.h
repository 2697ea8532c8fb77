/* Which ranks kept the others waiting, for how long, and what they were doing meanwhile. */
#ifndef REPORT_DIAGNOSE_RULES_RANKS_DELAYS_H
#define REPORT_DIAGNOSE_RULES_RANKS_DELAYS_H

#include "report/diagnose/outcome/standstill.h"

/* Stretches of a late rank that were alike. */
struct occupation {
    const struct watched_stretch *stretch; /* the first of them; NULL for its not having started */
    double seconds;
};

/* A function of the user's, with all that it called. */
struct caller {
    const struct python_function *function;
    double seconds;
    size_t depth;
    const struct watched_stretch *counted; /* the last, since a function may call itself */
};

struct delay {
    peer_list late;            /* together, in each of the waits */
    const struct peer *waiter; /* the one that had the longest wait, */
    const struct stand *wait;  /* and that; NULL where many short waits add up */
    size_t waits;
    double seconds, longest;
    LIST(struct occupation) occupations; /* of the first late one, the longest first */
    LIST(struct caller) callers;         /* likewise, in no order */
};
typedef LIST(struct delay) delay_list;

/* Those that cost the job enough to be told, the longest first. The wait of a `standstill`, which
 * may be NULL, is left out. */
delay_list delays_find(const peer_list *peers, const struct standstill *standstill);

#endif
