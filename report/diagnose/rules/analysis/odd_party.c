#include "report/diagnose/rules/analysis/odd_party.h"

#include "report/base/text.h"
#include "report/base/version.h"
#include "report/knowledge/frameworks.h"

/* A party, and the releases of it that the failure or the last good run calls for. */
struct side {
    const struct party *party;
    const char *cure;
    const struct pin *holder; /* the pin that forbids those */
    bool changed, demanded;
};

static bool stays(const struct party *party)
{
    return party->kind != PARTY_PACKAGE || framework_of_package(party->name) ||
           frameworks_have_word(party->name);
}

static const char *specifiers_join(const char *one, const char *other)
{
    text_list clauses = {0},
              given = texts_split(text_format("%s,%s", one, text_or(other, "")), ",");
    EACH (clause, given)
        texts_add_once(&clauses, *clause);
    return texts_join(&clauses, ",");
}

static const struct pin *holder_find(const struct side *side, const struct conflict_facts *facts)
{
    EACH (pin, facts->held)
        if (side->cure && pin->specifiers && text_equal(pin->name, side->party->name) &&
            !version_ranges_meet(side->cure, pin->specifiers))
            return pin;
    return NULL;
}

static struct side side_read(const struct party *party, const struct pin *pin, const char *wanted,
                             const struct conflict_facts *facts)
{
    const struct package_change *change = package_change_of(facts, party->name);
    const char *demand = pin && pin->specifiers ? pin->specifiers : wanted;
    if (demand && wanted && version_ranges_meet(demand, wanted))
        demand = specifiers_join(demand, wanted);
    struct side side = {party, demand, .changed = change, .demanded = demand};
    if (change && change->before && version_satisfies(change->before, demand))
        side.cure = text_format("==%s", change->before);
    side.holder = holder_find(&side, facts);
    side.cure = side.holder ? NULL : side.cure;
    return side;
}

static int sign(int64_t number)
{
    return (number > 0) - (number < 0);
}

/* Above 0 if the provider looks newer than its user. */
static int age_compare(const struct conflict *conflict)
{
    const struct party *user = &conflict->user, *provider = &conflict->provider;
    int order = 0;
    if (user->oldest_python && provider->oldest_python)
        order += 2 * sign(provider->oldest_python - user->oldest_python);
    if (user->metadata_format && provider->metadata_format)
        order += sign(version_compare(provider->metadata_format, user->metadata_format));
    return conflict->removed ? 1 : sign(order);
}

/* Each reason is above 0 if it speaks against the provider, and below if against the user. */
static enum oddness reasons_weigh(const struct conflict *conflict, const struct side *user,
                                  const struct side *provider, const struct conflict_facts *facts,
                                  int *against)
{
    const text_list *last = &facts->installed_last;
    const struct {
        enum oddness reason;
        int against;
    } reasons[] = {
        {provider->changed || !conflict->removed ? ODD_CHANGED : ODD_REMOVED,
         user->party->kind == PARTY_USER},
        {ODD_UNKNOWN, -!provider->party->kind},
        {ODD_FRAMEWORK, stays(user->party) - stays(provider->party)},
        {ODD_HELD, !!user->holder - !!provider->holder},
        {ODD_CHANGED, provider->changed - user->changed},
        {ODD_DEMANDED, provider->demanded - user->demanded},
        {ODD_REMOVED, conflict->removed},
        {ODD_NEWER, age_compare(conflict)},
        {ODD_LATER, texts_have(last, provider->party->name) - texts_have(last, user->party->name)},
    };
    for (size_t i = 0; i < COUNT(reasons); i++)
        if ((*against = reasons[i].against))
            return reasons[i].reason;
    return ODD_UNKNOWN;
}

struct odd_party odd_party_choose(const struct conflict *conflict,
                                  const struct conflict_facts *facts)
{
    const struct party *user = &conflict->user, *provider = &conflict->provider;
    struct side of_user =
        side_read(user, pin_unmet(facts, provider->name, user->name), NULL, facts);
    struct side of_provider = side_read(
        provider, pin_disappointed(facts, user->name, provider->name), conflict->wanted, facts);
    int against;
    enum oddness reason = reasons_weigh(conflict, &of_user, &of_provider, facts, &against);
    const struct side *odd = against > 0 ? &of_provider : &of_user;
    const struct side *other = against > 0 ? &of_user : &of_provider;
    const struct pin *unmet = pin_unmet(facts, user->name, provider->name);
    return (struct odd_party){
        odd->party,
        other->party,
        reason == ODD_FRAMEWORK && odd->demanded ? ODD_DEMANDED : reason,
        (against > 0 ? 1 : -1) * age_compare(conflict),
        unmet ? unmet : pin_unmet(facts, provider->name, user->name),
        other->holder,
        odd->cure,
        other->cure,
    };
}
