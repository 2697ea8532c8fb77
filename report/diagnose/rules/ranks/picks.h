/* What each rank got when it asked for each GPU library, and how that compares with the rest. */
#ifndef REPORT_DIAGNOSE_RULES_RANKS_PICKS_H
#define REPORT_DIAGNOSE_RULES_RANKS_PICKS_H

#include "report/base/map.h"
#include "report/diagnose/rules/base/examination.h"
#include "report/trace/ranks.h"

/* Equal picks are one object. */
struct pick {
    const char *name;              /* as it was asked for */
    const char *path, *version;    /* no path if it was not found */
    const struct process *process; /* one that got it */
    struct poll *poll;             /* of all picks for this library, in any release */
    size_t ranks;
    const struct rank *counted; /* the last of them */
};
typedef LIST(struct pick *) pick_list;

struct poll {
    pick_list picks;
    const struct pick *usual; /* the commonest file of the commonest release */
    size_t ranks;             /* that asked */
    size_t agreeing;          /* that got the usual release */
};

/* From the least to the most. */
enum departure { DEPARTS_NOT, DEPARTS_IN_PLACE, DEPARTS_PERHAPS, DEPARTS_IN_RELEASE };

struct picks {
    struct map by_key, polls, by_process;
};

/* Call it for each cohort, and then picks_count() once. */
void picks_note(struct picks *picks, const struct examination *exam);
void picks_count(struct picks *picks, const rank_list *ranks);

/* The rank's picks for the libraries of which none of its processes got the usual one. */
pick_list picks_unusual(const struct picks *picks, const struct rank *rank);
enum departure pick_departure(const struct pick *pick);

#endif
