/* What is said of a standstill, by `run` while it lasts and by the report. */
#ifndef REPORT_DIAGNOSE_RULES_RANKS_HANG_H
#define REPORT_DIAGNOSE_RULES_RANKS_HANG_H

#include "report/diagnose/outcome/standstill.h"
#include "report/steps/fix.h"

enum hang_kind {
    HANG_ABSENT,   /* some rank that is seen has not arrived */
    HANG_UNSEEN,   /* all that are seen wait, and the job has more */
    HANG_MISMATCH, /* all wait, but not in the same collective */
    HANG_INSIDE,   /* all wait, and for all that is known in the same one */
};

/* Ranks that stand in the same place. */
struct hang_group {
    const struct standing *first; /* the one that has stood there longest */
    peer_list peers;
    const char *who;   /* "ranks 0, 2-7" */
    const char *doing; /* "sleeping in load (train.py)" */
};

struct hang {
    const struct standstill *standstill;
    enum hang_kind kind;
    const char *headline;
    LIST(struct hang_group) groups; /* those that have not arrived first, and then the smallest */
    const char *unseen;             /* "ranks 2-3", or NULL */
    fix_list link_tests;            /* the likeliest first; none unless the link may be at fault */
};

struct hang hang_describe(const struct standstill *standstill);

#endif
