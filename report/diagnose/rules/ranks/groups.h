/* A job's ranks, folded into groups that are alike. */
#ifndef REPORT_DIAGNOSE_RULES_RANKS_GROUPS_H
#define REPORT_DIAGNOSE_RULES_RANKS_GROUPS_H

#include "report/diagnose/rules/ranks/delays.h"
#include "report/diagnose/rules/ranks/picks.h"

struct rank_group {
    rank_list ranks;
    pick_list unusual;    /* the greatest departure first */
    const char *gpu;      /* NULL if not known */
    const char *outcome;  /* "exit 0" */
    const char *lateness; /* as rank_summary_lateness() gives it */
};

struct rank_summary {
    rank_list ranks;                  /* none for a job of fewer than two */
    LIST(struct rank_group *) groups; /* the largest first */
    const struct rank *slowest;
    int64_t median_start_ns;
    struct picks picks;

    /* What the watcher saw of them, also of a single one or of some without numbers. */
    peer_list peers;
    const struct standstill *standstill; /* or NULL */
    delay_list delays;
    struct map lateness;
};

/* Between the two, give each cohort to picks_note(). */
struct rank_summary rank_summary_start(const struct trace *trace,
                                       const struct job_outcome *outcome);
void rank_summary_finish(struct rank_summary *summary);

/* "kept others waiting", "did not arrive", or NULL for a process that held nobody up. */
const char *rank_summary_lateness(const struct rank_summary *summary, const char *host, int pid);

/* "cuDNN 8.1.0", "no cuDNN", "cuDNN from ~/lib" */
const char *pick_describe(const struct pick *pick);

#endif
