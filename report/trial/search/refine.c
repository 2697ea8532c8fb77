#include "report/trial/search/refine.h"

#include "report/base/pep440.h"
#include "report/base/version.h"
#include "report/trial/search/planning.h"
#include "report/trial/search/turning_point.h"

enum { MOST_NARROWING_TRIALS = 6 };

/* The run whose fault the move is for, so that its import can be tried first. */
static const struct trial *trial_behind(const struct search *search, const struct move *move)
{
    EACH (trial, search->trials)
        if ((*trial)->fault == move->fault)
            return *trial;
    return &search->first;
}

/* A package that is merely added changes nothing that worked. */
static size_t packages_moved(const struct trial *trial)
{
    size_t count = 0;
    EACH (change, trial->installed.changes)
        count += change->before != NULL;
    return count;
}

/* Gives the trial, or NULL if there could be none. A smaller cure becomes the cure. */
static const struct trial *smaller_try(struct search *search, const struct move *move,
                                       move_list moves, enum trial_purpose purpose)
{
    move_list followers = {0};
    if (!planning_follow(search->bench, &moves, &followers))
        return NULL;
    const char *reason = purpose == PURPOSE_DROP ? "with fewer changes" : "a nearer release";
    struct trial planned = {0, purpose, reason, moves, .parent = trial_behind(search, move)};
    /* It has to run as long as the cure did to count. */
    planned.failed_after = search->cure->failed_after;
    const struct trial *trial = search_try(search, planned);
    if (trial && trial->outcome == TRIAL_CURED &&
        packages_moved(trial) <= packages_moved(search->cure))
        search->cure = trial;
    return trial;
}

/* Halves go first, so that one change that matters among thirty costs few trials. */
static void surplus_drop(struct search *search)
{
    for (size_t size = search->cure->moves.count / 2; size && !search->stopped; size /= 2)
        for (size_t at = 0;
             at + size <= search->cure->moves.count && size < search->cure->moves.count;) {
            const struct trial *cure = search->cure;
            move_list rest = cure->moves;
            for (size_t i = 0; i < size; i++)
                rest = moves_without(&rest, at);
            smaller_try(search, &cure->moves.items[at], rest, PURPOSE_DROP);
            at += search->cure == cure ? size : 0;
        }
}

/* Whether the packages that the cure leaves alone allow that release. */
static bool is_allowed(const struct trial *cure, const char *name, const char *version)
{
    const struct conflict_facts changed = {.changes = cure->installed.changes};
    EACH (relation, cure->installed.stock->relations)
        if (relation->firm && relation->required &&
            text_equal(relation->required->package.name, name) &&
            !package_change_of(&changed, relation->requirer->package.name) &&
            !version_satisfies(version, relation->need->specifiers))
            return false;
    return true;
}

static offer_list releases_allowed(const struct search *search, const struct package *own,
                                   const char *version)
{
    offer_list all =
        offers_between(catalogue_offers(&search->bench->catalogue, own), own->version, version);
    offer_list allowed = {0};
    for (size_t i = 0; i < all.count; i++)
        if (i == 0 || i + 1 == all.count ||
            is_allowed(search->cure, own->name, all.items[i].version))
            *LIST_ADD(allowed) = all.items[i];
    return allowed;
}

static move_list with_release(const move_list *moves, size_t index, const char *version)
{
    move_list changed = moves_join(moves, &(move_list){0});
    changed.items[index].specifiers = move_to(NULL, version).specifiers;
    return changed;
}

/* Whether it is the first on the way whose version differs in so many leading parts. */
static bool starts_series(const offer_list *way, size_t at, int parts)
{
    return !text_equal(version_cut(way->items[at].version, parts),
                       version_cut(way->items[at - 1].version, parts));
}

/* The position of the next release to try on a way from one that fails to one that works, or 0 for
 * none. Interfaces change between series, so a patch is tried only within the series that fails. */
static size_t pivot_of(const offer_list *way, size_t turn)
{
    size_t last = way->count - 1;
    bool goes_back = pep440_compare(way->items[last].version, way->items[0].version) < 0;
    for (size_t at = turn; turn && goes_back && at < last; at++)
        if (starts_series(way, at, 2))
            return at;
    if (turn)
        return turn < last && !(goes_back && starts_series(way, last, 2)) ? turn : 0;
    for (int parts = 1; parts <= 2; parts++) {
        LIST(size_t) starts = {0};
        for (size_t at = 1; at < last; at++)
            if (starts_series(way, at, parts))
                *LIST_ADD(starts) = at;
        if (starts.count)
            return starts.items[starts.count / 2];
    }
    return starts_series(way, last, 2) ? 0 : last / 2;
}

/* A bisection, which reads the wheels in place of trying them wherever the failure names what it
 * lacks. */
static void move_narrow(struct search *search, size_t index)
{
    const struct move move = search->cure->moves.items[index];
    const struct package *own = stock_package(search->bench->stock, move.name);
    const struct fault *fault = move.fault;
    /* A job that ends well with any release cannot show which is the nearest that is right. */
    bool is_unseen = fault->kind == FAULT_NO_GPU && fault->finding->basis != BASIS_MEASURED;
    if (!own || !move_version(&move) || fault->kind == FAULT_HANG || is_unseen)
        return;
    offer_list way = releases_allowed(search, own, move_version(&move));
    for (int tries = 0; way.count > 2 && tries < MOST_NARROWING_TRIALS && !search->stopped;
         tries++) {
        size_t turn = fault ? turning_point(&search->bench->catalogue, fault, own->name, &way) : 0;
        size_t next = pivot_of(&way, turn);
        if (!next)
            break;
        move_list moves = with_release(&search->cure->moves, index, way.items[next].version);
        const struct trial *trial = smaller_try(search, &move, moves, PURPOSE_NARROW);
        if (trial == search->cure) {
            way.count = turn ? 0 : next + 1;
        } else {
            way = (offer_list){way.items + next, way.count - next, 0};
            fault = trial ? trial->fault : NULL;
        }
    }
}

void refine_cure(struct search *search)
{
    surplus_drop(search);
    for (size_t i = 0; i < search->cure->moves.count; i++)
        move_narrow(search, i);
}
