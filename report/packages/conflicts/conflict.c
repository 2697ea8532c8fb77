#include "report/packages/conflicts/conflict.h"

#include "report/base/text.h"

static const char *const party_kind_names[] = {"unknown", "package", "python", "user", NULL};
static const char *const conflict_kind_names[] = {"none",         "name",
                                                  "keyword",      "arguments",
                                                  "abstract",     "refused",
                                                  "operator",     "generated",
                                                  "binary",       "other",
                                                  "alone",        "absent",
                                                  "unbuilt",      "shadowed",
                                                  "lost-file",    "other-python",
                                                  "two-releases", "bad-bytecode",
                                                  "no-library",   "setting",
                                                  "own-line",     NULL};

/* clang-format off */
#define RECORD struct party
static const struct schema party_schema = SCHEMA(
    FIELD(kind, FIELD_WORD, party_kind_names), FIELD(name, FIELD_NAME), FIELD(version, FIELD_TEXT),
    FIELD(site, FIELD_TEXT), FIELD(oldest_python, FIELD_NUMBER), FIELD(metadata_format, FIELD_TEXT));
#undef RECORD

#define RECORD struct occurrence
static const struct schema occurrence_schema = SCHEMA(
    FIELD(time, FIELD_NUMBER), FIELD(chain, FIELD_NUMBER));
#undef RECORD

#define RECORD struct setting_fault
static const struct schema setting_fault_schema = SCHEMA(
    FIELD(names, FIELD_TEXTS), FIELD(value, FIELD_TEXT), FIELD(file, FIELD_TEXT),
    FIELD(line, FIELD_NUMBER), FIELD(in_command, FIELD_FLAG), FIELD(path_absent, FIELD_FLAG),
    FIELD(by_mode, FIELD_FLAG));
#undef RECORD

#define RECORD struct conflict
static const struct schema conflict_schema = SCHEMA(
    FIELD(kind, FIELD_WORD, conflict_kind_names), FIELD(user, FIELD_RECORD, &party_schema),
    FIELD(provider, FIELD_RECORD, &party_schema), FIELD(name, FIELD_NAME), FIELD(callee, FIELD_NAME),
    FIELD(file, FIELD_TEXT), FIELD(line, FIELD_NUMBER), FIELD(wanted, FIELD_TEXT),
    FIELD(removed, FIELD_FLAG), FIELD(hidden, FIELD_TEXT), FIELD(requirements, FIELD_TEXTS),
    FIELD(extra, FIELD_TEXT), FIELD(elsewhere, FIELD_TEXT), FIELD(folder, FIELD_TEXT),
    FIELD(folders, FIELD_TEXTS), FIELD(setting, FIELD_RECORD, &setting_fault_schema),
    FIELD(occurrences, FIELD_LIST, &occurrence_schema));
#undef RECORD

#define RECORD struct pin
static const struct schema pin_schema = SCHEMA(
    FIELD(requirer, FIELD_NAME), FIELD(requirer_version, FIELD_NAME), FIELD(name, FIELD_NAME),
    FIELD(specifiers, FIELD_TEXT), FIELD(version, FIELD_TEXT), FIELD(extra, FIELD_TEXT));
#undef RECORD

#define RECORD struct package_change
static const struct schema change_schema = SCHEMA(
    FIELD(name, FIELD_NAME), FIELD(before, FIELD_TEXT), FIELD(after, FIELD_TEXT));
#undef RECORD

#define RECORD struct conflict_facts
const struct schema conflict_facts_schema = SCHEMA(
    FIELD(sought, FIELD_FLAG), FIELD(conflicts, FIELD_LIST, &conflict_schema), FIELD(unmet, FIELD_LIST, &pin_schema),
    FIELD(held, FIELD_LIST, &pin_schema), FIELD(installed_last, FIELD_TEXTS),
    FIELD(last_good, FIELD_NUMBER), FIELD(changes, FIELD_LIST, &change_schema));
#undef RECORD
/* clang-format on */

static struct occurrence occurrence_of(const struct statement *statement)
{
    struct occurrence occurrence = {.time = statement->time};
    for (const struct statement *link = statement; link; link = link->inner)
        EACH (frame, link->frames)
            occurrence.chain = (occurrence.chain * 31 + (frame->line & 0xFFFFF)) % 1000000007;
    return occurrence;
}

void conflict_bind(struct conflict *conflict, const struct statement *statement)
{
    *LIST_ADD(conflict->occurrences) = occurrence_of(statement);
}

const struct conflict *conflict_behind(const struct conflict_facts *facts,
                                       const struct statement *statement)
{
    struct occurrence wanted = occurrence_of(statement);
    EACH (conflict, facts->conflicts)
        EACH (each, conflict->occurrences)
            if (each->time == wanted.time && each->chain == wanted.chain)
                return conflict;
    return NULL;
}

const struct pin *pin_disappointed(const struct conflict_facts *facts, const char *requirer,
                                   const char *name)
{
    EACH (pin, facts->unmet)
        if (text_equal(pin->requirer, requirer) && text_equal(pin->name, name))
            return pin;
    return NULL;
}

/* The pins that need no extra come first. */
const struct pin *pin_unmet(const struct conflict_facts *facts, const char *requirer,
                            const char *name)
{
    const struct pin *pin = pin_disappointed(facts, requirer, name);
    return pin && !pin->extra ? pin : NULL;
}

const struct package_change *package_change_of(const struct conflict_facts *facts, const char *name)
{
    EACH (change, facts->changes)
        if (text_equal(change->name, name))
            return change;
    return NULL;
}

bool conflict_is_vague(const struct conflict *conflict)
{
    return conflict->kind == CONFLICT_OTHER || conflict->kind == CONFLICT_ALONE ||
           conflict->kind == CONFLICT_OWN_LINE;
}

bool parties_equal(const struct party *one, const struct party *other)
{
    return one->kind == other->kind && text_equal(one->name, other->name);
}
