#include "report/trial/search/other_releases.h"

#include "report/base/pep440.h"
#include "report/base/version.h"
#include "report/trial/search/planning.h"
#include "report/trial/search/turning_point.h"

/* A package needs a while to catch up with another, and warns for a while before it drops a name.
 */
enum { DAY_SECONDS = 24 * 3600, CATCHING_UP_DAYS = 90, MOST_NEEDS_ASKED = 30, MOST_LEAPS = 4 };

struct dated {
    const struct package *package;
    const offer_list *offers;
    const struct offering *own; /* or NULL */
    int64_t time;               /* or 0 */
};

static struct dated dated(const struct proposal *proposal, const char *name)
{
    static const offer_list none;
    const struct package *package = stock_package(proposal->stock, name);
    /* No index is asked about a package of the user's own, whose name may be a secret. */
    if (!package_may_move(package))
        return (struct dated){package, .offers = &none};
    const offer_list *offers = catalogue_offers(&proposal->bench->catalogue, package);
    const struct offering *own = offer_near(offers, package->version);
    return (struct dated){package, offers, own, own ? own->time : 0};
}

static void day_propose(struct proposal *proposal, const struct dated *moved,
                        const struct dated *other, int days_later, int rank)
{
    const struct offering *offer =
        offer_on_day(moved->offers, other->time + days_later * (int64_t)DAY_SECONDS);
    bool forward = moved->time < other->time;
    if (offer && (offer > moved->own) == forward)
        proposal_add_one(proposal, move_to(moved->package->name, offer->version), rank,
                         text_format("as %s %s %s came out", days_later ? "soon after" : "when",
                                     other->package->name, other->package->version));
}

/* The first of the two is the likelier to be the odd one. */
static void pair_propose(struct proposal *proposal, const char *first, const char *second, int rank)
{
    struct dated pair[] = {dated(proposal, first), dated(proposal, second)};
    if (!pair[0].time || !pair[1].time)
        return;
    for (int i = 0; i < 2; i++) {
        day_propose(proposal, &pair[i], &pair[!i], 0, rank + i);
        if (pair[i].time < pair[!i].time)
            day_propose(proposal, &pair[i], &pair[!i], CATCHING_UP_DAYS,
                        rank + RANK_NEXT_SUSPECT + 2);
    }
}

static const char *series_of(const char *version)
{
    return version_cut(version, 2);
}

/* The last release of the series that lies so many before the installed one, or else the oldest. */
static const struct offering *series_back(const struct dated *package, int series)
{
    const struct offering *offer = package->own;
    for (; offer > package->offers->items && series; offer--)
        series -= !text_equal(series_of(offer[-1].version), series_of(offer->version));
    return offer;
}

static void order_propose(struct proposal *proposal, const char *name, int lateness)
{
    struct dated package = dated(proposal, name);
    if (!package_may_move(package.package))
        return;
    const char *own = pep440_public(package.package->version);
    if (!package.offers->count) {
        /* The installer may still know of others, from its cache or by a login that we lack. */
        for (int i = 0; i < 2 && !package_local_version(package.package); i++)
            proposal_add_one(proposal,
                             (struct move){name, .specifiers = text_format("%c%s", "><"[i], own)},
                             RANK_NEWEST + lateness + i, i ? "the one before" : "the newest");
        return;
    }
    const struct offering *newest = &package.offers->items[package.offers->count - 1];
    if (pep440_compare(newest->version, own) > 0)
        proposal_add_one(proposal, move_to(name, newest->version), RANK_NEWEST + lateness,
                         "the newest");
    for (int leap = 0, series = 1; package.own && leap < MOST_LEAPS; leap++, series *= 3)
        proposal_add_one(proposal, move_to(name, series_back(&package, series)->version),
                         RANK_FURTHER_BACK + lateness + leap * RANK_NEXT_SUSPECT,
                         "an older release");
}

static void needs_propose(struct proposal *proposal, const char *name, int rank)
{
    struct dated user = dated(proposal, name);
    move_list moves = {0};
    size_t asked = 0;
    EACH (relation, proposal->stock->relations) {
        if (!user.time || !relation->firm || !relation->required || !relation->required->metadata ||
            !text_equal(relation->requirer->package.name, name) ||
            package_is_held(relation->required->package.name) || asked++ > MOST_NEEDS_ASKED)
            continue;
        struct dated needed = dated(proposal, relation->required->package.name);
        const struct offering *offer = offer_on_day(needed.offers, user.time);
        move_list one = {0}, followers = {0};
        if (offer && offer < needed.own && !moves_find(&moves, needed.package->name) &&
            version_satisfies(offer->version, relation->need->specifiers))
            *LIST_ADD(one) = move_to(needed.package->name, offer->version);
        if (one.count && planning_follow(proposal->bench, &one, &followers))
            *LIST_ADD(moves) = one.items[0];
    }
    if (moves.count)
        proposal_add(
            proposal, moves, rank,
            text_format("all that %s %s needs, as on its day", name, user.package->version));
}

/* A package that has been moved, and now fails in another way, may have been moved too far. */
static void halfway_propose(struct proposal *proposal, const char *name)
{
    struct dated moved = dated(proposal, name);
    const struct package *own = stock_package(proposal->bench->stock, name);
    offer_list way = own && moved.own
                         ? offers_between(moved.offers, moved.own->version, own->version)
                         : (offer_list){0};
    if (way.count <= 2)
        return;
    size_t turn = turning_point(&proposal->bench->catalogue, proposal->fault, name, &way);
    const size_t choices[] = {turn ? turn : way.count / 2, 1};
    for (size_t i = 0; i < COUNT(choices) && choices[i] + 1 < way.count; i++)
        proposal_add_one(proposal, move_to(name, way.items[choices[i]].version),
                         RANK_HALFWAY + (int)i, "not so far");
}

void other_releases_propose(struct proposal *proposal)
{
    const text_list *suspects = &proposal->fault->suspects;
    for (size_t i = 0; i < suspects->count; i++) {
        int lateness = (int)i * RANK_NEXT_SUSPECT / 3;
        for (size_t j = 0; j < i; j++)
            pair_propose(proposal, suspects->items[j], suspects->items[i],
                         RANK_SAME_DAY + (int)(i + j - 1) * RANK_NEXT_SUSPECT);
        order_propose(proposal, suspects->items[i], lateness);
        if (i < 2)
            halfway_propose(proposal, suspects->items[i]);
    }
}

void needs_of_day_propose(struct proposal *proposal)
{
    const text_list *suspects = &proposal->fault->suspects;
    for (size_t i = 0; i < suspects->count; i++)
        if (!package_is_held(suspects->items[i]))
            needs_propose(proposal, suspects->items[i],
                          RANK_NEEDS_OF_DAY + (int)i * RANK_NEXT_SUSPECT);
}
