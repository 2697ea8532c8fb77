/* PEP 440's specifiers: ">=2.4,<2.7", "==12.4.*", "~=9.0". */
#include "report/base/version.h"

#include <string.h>

#include "report/base/list.h"
#include "report/base/pep440.h"
#include "report/base/text.h"

enum relation {
    IDENTICAL,
    EQUAL,
    UNEQUAL,
    COMPATIBLE,
    AT_MOST,
    AT_LEAST,
    BELOW,
    ABOVE,
    NO_RELATION
};

/* A sign stands before any that it starts with. */
static const char *const signs[] = {"===", "==", "!=", "~=", "<=", ">=", "<", ">", ""};

struct clause {
    enum relation relation;
    const char *text; /* what follows the sign */
    struct pep440 bound;
    bool wildcard;
    bool
        exact; /* the bound is a version of PEP 440, and not just the numbers that it starts with */
};
typedef LIST(struct clause) clause_list;

static clause_list clauses_read(const char *specifiers)
{
    clause_list clauses = {0};
    text_list parts = texts_split(specifiers, ",");
    EACH (part, parts) {
        const char *text = *part + strspn(*part, " \t");
        if (!*text)
            continue;
        struct clause *clause = LIST_ADD(clauses);
        while (!text_starts(text, signs[clause->relation]))
            clause->relation++;
        text = clause->text = text_trim(text + strlen(signs[clause->relation]));
        clause->wildcard = text_ends(text, "*");
        clause->exact = pep440_parse(
            text_ends(text, ".*") ? text_slice(text, strlen(text) - 2) : text, &clause->bound);
    }
    memory_free(parts.items);
    return clauses;
}

/* The version without what follows its numbers. */
static struct pep440 numbers_of(struct pep440 version)
{
    version.phase = PEP440_FINAL;
    version.pre = 0;
    version.post = version.dev = PEP440_ABSENT;
    version.local = NULL;
    return version;
}

static bool clause_is_valid(const struct clause *clause)
{
    if (clause->relation == IDENTICAL)
        return !strpbrk(clause->text, " \t;)");
    bool equality = clause->relation == EQUAL || clause->relation == UNEQUAL;
    struct pep440 numbers = numbers_of(clause->bound);
    if (!clause->exact || clause->relation == NO_RELATION || strpbrk(clause->text, " \t"))
        return false;
    if (clause->wildcard)
        return equality && pep440_compare_parsed(&numbers, &clause->bound) == 0;
    return equality ||
           (!clause->bound.local && (clause->relation != COMPATIBLE || clause->bound.parts > 1));
}

static bool starts_alike(const struct pep440 *a, const struct pep440 *b, size_t parts)
{
    return a->epoch == b->epoch && memcmp(a->release, b->release, parts * sizeof *a->release) == 0;
}

/* "<2.6" shuts out the nightlies and candidates of 2.6 too. */
static bool is_below(const struct pep440 *version, struct pep440 bound)
{
    if (bound.phase == PEP440_FINAL && bound.dev == PEP440_ABSENT)
        bound.dev = 0;
    return pep440_compare_parsed(version, &bound) < 0;
}

/* ">2.6" shuts out 2.6.post1 too. */
static bool is_above(struct pep440 version, const struct pep440 *bound)
{
    if (bound->post == PEP440_ABSENT && bound->dev == PEP440_ABSENT &&
        version.post != PEP440_ABSENT)
        version.post = version.dev = PEP440_ABSENT;
    return pep440_compare_parsed(&version, bound) > 0;
}

static bool clause_holds(const struct clause *clause, struct pep440 version)
{
    const struct pep440 *bound = &clause->bound;
    if (!bound->local)
        version.local = NULL;
    int order = pep440_compare_parsed(&version, bound);
    bool equal = clause->wildcard ? starts_alike(&version, bound, bound->parts) : order == 0;
    switch (clause->relation) {
    case IDENTICAL:
    case EQUAL:
        return equal;
    case UNEQUAL:
        return !equal;
    case COMPATIBLE:
        return order >= 0 && starts_alike(&version, bound, bound->parts - 1);
    case AT_MOST:
        return order <= 0 || equal;
    case AT_LEAST:
        return order >= 0;
    case BELOW:
        return is_below(&version, *bound);
    case ABOVE:
        return is_above(version, bound);
    default:
        return true;
    }
}

/* conda's "1.1.1w" and "9e" are outside PEP 440. Their numbers decide, unless those tie. */
static bool loose_clause_holds(const struct clause *clause, const struct pep440 *version)
{
    struct clause loose = *clause;
    struct pep440 numbers = numbers_of(*version);
    loose.bound = numbers_of(clause->bound);
    return !numbers.parts || !loose.bound.parts ||
           pep440_compare_parsed(&numbers, &loose.bound) == 0 || clause_holds(&loose, numbers);
}

bool version_satisfies(const char *text, const char *specifiers)
{
    clause_list clauses = clauses_read(specifiers);
    struct pep440 version;
    bool exact = pep440_parse(text, &version), holds = text || !clauses.count;
    EACH (clause, clauses)
        if (clause->relation == IDENTICAL)
            holds &= text && strcasecmp(text, clause->text) == 0;
        else if (exact && clause->exact)
            holds &= clause_holds(clause, version);
        else
            holds &= loose_clause_holds(clause, &version);
    memory_free(clauses.items);
    return holds;
}

static bool all_hold(const clause_list *clauses, struct pep440 version)
{
    EACH (clause, *clauses)
        if (clause->bound.parts && !clause_holds(clause, version))
            return false;
    return true;
}

bool version_within(const char *text, const char *specifiers)
{
    clause_list clauses = clauses_read(specifiers);
    struct pep440 version;
    pep440_parse(text, &version);
    EACH (clause, clauses)
        clause->bound = numbers_of(clause->bound);
    bool holds = all_hold(&clauses, numbers_of(version));
    memory_free(clauses.items);
    return holds;
}

bool version_specifiers_valid(const char *specifiers)
{
    clause_list clauses = clauses_read(specifiers);
    bool valid = true;
    EACH (clause, clauses)
        valid &= clause_is_valid(clause);
    memory_free(clauses.items);
    return valid;
}

/* Tries the bound itself, its final release, and the versions that come just after those. */
static bool one_near_holds(const clause_list *clauses, struct pep440 bound)
{
    struct pep440 final = numbers_of(bound), next = bound, just_above = final, next_series = final;
    next.local = NULL;
    ++*(next.dev != PEP440_ABSENT                                  ? &next.dev
        : next.post == PEP440_ABSENT && next.phase != PEP440_FINAL ? &next.pre
                                                                   : &next.post);
    just_above.release[PEP440_MOST_PARTS - 1]++;
    next_series.release[final.parts ? final.parts - 1 : 0]++;
    return all_hold(clauses, bound) || all_hold(clauses, final) || all_hold(clauses, next) ||
           all_hold(clauses, just_above) || all_hold(clauses, next_series);
}

bool version_ranges_meet(const char *specifiers, const char *others)
{
    clause_list clauses =
        clauses_read(text_format(">=0.dev0,%s,%s", text_or(specifiers, ""), text_or(others, "")));
    bool meet = false;
    EACH (clause, clauses)
        meet = meet || one_near_holds(&clauses, clause->bound);
    memory_free(clauses.items);
    return meet;
}
