#include "report/trial/search/candidate.h"

#include "report/base/pep440.h"
#include "report/trial/search/planning.h"

void proposal_add(struct proposal *proposal, move_list moves, int rank, const char *reason)
{
    move_list kept = {0};
    bool moves_held = false;
    EACH (move, moves) {
        const struct package *package = stock_package(proposal->stock, move->name);
        const char *version = move_version(move);
        if (package && !package_may_move(package))
            return;
        if (package && version && pep440_same_release(version, package->version) &&
            (!text_has(version, "+") || text_equal(version, package->version)))
            continue;
        move->fault = proposal->fault;
        *LIST_ADD(kept) = *move;
        moves_held |= package && package_is_held(package->name);
    }
    if (kept.count)
        *LIST_ADD(proposal->candidates) =
            (struct candidate){kept, reason, rank + (moves_held ? RANK_FRAMEWORK : 0)};
}

void proposal_add_one(struct proposal *proposal, struct move move, int rank, const char *reason)
{
    proposal_add(proposal, (move_list){&move, 1, 1}, rank, reason);
}
