#include "report/trial/search/search.h"

#include "report/trial/search/known_cures.h"
#include "report/trial/search/other_releases.h"
#include "report/trial/search/planning.h"
#include "report/trial/search/refine.h"

/* A new fault among other packages is real progress, and goes before all else. One in a package
 * that has just been moved may be a detour, so the other ways round the first get their turn. */
enum { RANK_OF_PROGRESS = -100, RANK_OF_DETOUR = 7, RANK_OF_SETBACK = 14, RANK_OF_REPEAT = 50 };

/* A candidate, or with no moves the making of those that are put off. */
struct lead {
    struct trial *parent;
    struct candidate candidate;
    int base;
    bool followed; /* its rank counts its followers */
    bool taken;
};
typedef LIST(struct lead) lead_list;

static void leads_add(lead_list *leads, struct trial *parent, const candidate_list *candidates,
                      int base)
{
    EACH (candidate, *candidates)
        *LIST_ADD(*leads) = (struct lead){parent, *candidate, .base = base};
}

static struct proposal proposal_for(const struct search *search, const struct trial *trial)
{
    return (struct proposal){search->bench, trial->fault, .stock = trial->installed.stock};
}

static void fault_open(struct search *search, lead_list *leads, struct trial *trial, int base)
{
    struct proposal proposal = proposal_for(search, trial);
    fault_add_named(trial->fault, &proposal.stock->packages);
    known_cures_propose(&proposal);
    other_releases_propose(&proposal);
    if (proposal.candidates.count)
        trial_isolate_import(search->bench, trial);
    LIST_ADD(proposal.candidates)->rank = RANK_NEEDS_OF_DAY;
    leads_add(leads, trial, &proposal.candidates, base);
}

static struct lead *lead_next(const lead_list *leads)
{
    struct lead *best = NULL;
    EACH (lead, *leads)
        if (!lead->taken &&
            (!best || lead->base + lead->candidate.rank < best->base + best->candidate.rank))
            best = lead;
    return best;
}

/* A package that is back at its own release needs no move. */
static move_list moves_of(const struct search *search, const struct lead *lead)
{
    move_list all = moves_join(&lead->parent->moves, &lead->candidate.moves), moves = {0};
    EACH (move, all) {
        const struct package *own = stock_package(search->bench->stock, move->name);
        if (!own || !text_equal(move_version(move), own->version))
            *LIST_ADD(moves) = *move;
    }
    return moves;
}

/* Whether it is ready to be tried. If not, it has gone back into the queue, or out of it. */
static bool lead_prepare(struct search *search, lead_list *leads, struct lead *lead)
{
    move_list moves = moves_of(search, lead), followers = {0};
    if (!lead->candidate.moves.count) {
        struct proposal proposal = proposal_for(search, lead->parent);
        lead->taken = true;
        needs_of_day_propose(&proposal);
        leads_add(leads, lead->parent, &proposal.candidates, lead->base);
        return false;
    }
    bool is_open = moves.count && !map_get(&search->tried, moves_key(&moves));
    lead->taken = !is_open || lead->followed || !planning_follow(search->bench, &moves, &followers);
    if (lead->followed)
        return is_open;
    lead->followed = true;
    lead->candidate.rank += (int)followers.count * RANK_FOLLOWER;
    return false;
}

static bool may_be_detour(const struct trial *trial)
{
    const text_list *suspects = &trial->fault->suspects;
    for (size_t i = 0; i < suspects->count && i < 2; i++)
        if (moves_touch(&trial->moves, suspects->items[i]))
            return true;
    return !suspects->count;
}

static bool fault_was_met(const struct search *search, const struct trial *trial)
{
    EACH (other, search->trials)
        if (*other != trial && (*other)->fault &&
            text_equal((*other)->fault->key, trial->fault->key))
            return true;
    return text_equal(search->first.fault->key, trial->fault->key);
}

static bool only_set_variables(const move_list *moves)
{
    EACH (move, *moves) {
        if (move->name)
            return false;
        EACH (step, move->steps)
            if (!step_is_of_variable(step))
                return false;
    }
    return true;
}

/* A rule whose setting was not enough may now go further, as with fewer compilers at once. */
static void settings_follow(struct search *search, lead_list *leads, struct trial *trial, int base)
{
    struct proposal proposal = proposal_for(search, trial);
    candidate_list settings = {0};
    rule_cures_propose(&proposal);
    EACH (candidate, proposal.candidates)
        if (only_set_variables(&candidate->moves))
            *LIST_ADD(settings) = *candidate;
    leads_add(leads, trial, &settings, base + RANK_OF_SETBACK);
}

/* A package that was moved may fail sooner than before, for want of a second move. */
static void trial_follow(struct search *search, lead_list *leads, struct trial *trial, int base)
{
    bool is_further = trial->outcome == TRIAL_FURTHER;
    bool wants_more = trial->outcome == TRIAL_WORSE && trial->fault->kind == FAULT_FAILURE &&
                      trial->fault->suspects.count > 1 && may_be_detour(trial);
    if (trial->outcome == TRIAL_SAME && only_set_variables(&trial->moves))
        settings_follow(search, leads, trial, base);
    if (!is_further && !wants_more)
        return;
    bool is_new = !fault_was_met(search, trial);
    if (is_further && is_new && (!may_be_detour(trial) || search->furthest == trial->parent))
        search->furthest = trial;
    if (is_further || is_new)
        fault_open(search, leads, trial,
                   base + (!is_new                ? RANK_OF_REPEAT
                           : !is_further          ? RANK_OF_SETBACK
                           : may_be_detour(trial) ? RANK_OF_DETOUR
                                                  : RANK_OF_PROGRESS));
}

void search_run(struct search *search)
{
    lead_list leads = {0};
    search->furthest = &search->first;
    fault_open(search, &leads, &search->first, 0);
    for (struct lead *lead; !search->cure && !search->stopped && (lead = lead_next(&leads));) {
        if (!lead_prepare(search, &leads, lead))
            continue;
        struct trial *trial = search_try(search, (struct trial){.reason = lead->candidate.reason,
                                                                .moves = moves_of(search, lead),
                                                                .parent = lead->parent});
        if (trial && trial->outcome == TRIAL_CURED)
            search->cure = trial;
        else if (trial)
            trial_follow(search, &leads, trial, lead->base);
    }
    if (search->cure)
        refine_cure(search);
}
