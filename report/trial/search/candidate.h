/* What is worth trying against one fault. */
#ifndef REPORT_TRIAL_SEARCH_CANDIDATE_H
#define REPORT_TRIAL_SEARCH_CANDIDATE_H

#include "report/trial/search/bench.h"
#include "report/trial/search/moves.h"

/* The lower is tried first: what is known before what is guessed, and a small change before a
 * large one. */
enum candidate_rank {
    RANK_REQUIREMENT = 10, /* that a suspect states, or that is stated of one */
    RANK_HALFWAY = 12,
    RANK_LAST_GOOD = 14,
    RANK_RULE = 18,
    RANK_SAME_DAY = 24,
    RANK_NEXT_SUSPECT = 9, /* is added for each step down the list of suspects */
    RANK_NEWEST = 44,
    RANK_NEEDS_OF_DAY = 40,
    RANK_FURTHER_BACK = 50,
    RANK_FOLLOWER = 3,      /* is added for each package that has to move along */
    RANK_FRAMEWORK = 10000, /* is added for moving what is held */
};

struct candidate {
    move_list moves; /* beside those that led to the fault */
    const char *reason;
    int rank;
};
typedef LIST(struct candidate) candidate_list;

struct proposal {
    struct bench *bench;
    const struct fault *fault;
    const struct stock *stock; /* in which the fault arose */
    candidate_list candidates;
};

void proposal_add(struct proposal *proposal, move_list moves, int rank, const char *reason);
void proposal_add_one(struct proposal *proposal, struct move move, int rank, const char *reason);

#endif
