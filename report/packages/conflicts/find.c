#include "report/packages/conflicts/find.h"

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/packages/conflicts/kinds.h"
#include "report/packages/conflicts/settings.h"

enum { LONGEST_CHAIN = 20 };

static conflict_search *const by_complaint[COMPLAINT_COUNT] = {
    [COMPLAINT_NONE] = conflict_of_name,
    [COMPLAINT_NO_MODULE] = conflict_of_module,
    [COMPLAINT_NO_IMPORT] = conflict_of_name,
    [COMPLAINT_NO_NAME] = conflict_of_name,
    [COMPLAINT_NO_ATTRIBUTE] = conflict_of_attribute,
    [COMPLAINT_KEYWORD] = conflict_of_call,
    [COMPLAINT_ARGUMENTS] = conflict_of_call,
    [COMPLAINT_ABSTRACT] = conflict_of_abstract,
    [COMPLAINT_OPERATOR] = conflict_of_build,
    [COMPLAINT_GENERATED] = conflict_of_build,
    [COMPLAINT_BINARY] = conflict_of_build,
};

/* The project that the job runs in is the user's own, though it is installed. */
static bool is_users_own(const struct inquiry *inquiry, const struct party *party)
{
    if (party->installed && party->installed->package.route == ROUTE_EDITABLE)
        EACH (project, party->installed->projects)
            if (inquiry->first_folders.count &&
                path_within(inquiry->first_folders.items[0], *project))
                return true;
    return party->kind == PARTY_USER;
}

/* The user's code is taken to be wrong, unless it ran before the other package changed, says that
 * it needs another release, or uses a name that is known to have been dropped. */
static bool is_between_two(const struct inquiry *inquiry, const struct conflict *conflict)
{
    const struct party *user = &conflict->user, *provider = &conflict->provider;
    if (conflict->kind == CONFLICT_ALONE)
        return !is_users_own(inquiry, user);
    if (!user->kind || user->kind == PARTY_PYTHON || !provider->kind ||
        provider->kind == PARTY_USER || parties_equal(user, provider))
        return false;
    if (!is_users_own(inquiry, user) && !is_users_own(inquiry, provider))
        return true;
    const struct package_change *change =
        inquiry->known ? package_change_of(inquiry->known, provider->name) : NULL;
    return conflict->removed || (change && change->before) ||
           (inquiry->known && pin_unmet(inquiry->known, user->name, provider->name));
}

static bool needs_rather(const struct installed *user, const struct installed *twin,
                         const struct installed *installed)
{
    if (user)
        EACH (need, user->needs)
            if (text_equal(need->name, twin->package.name) && !need->extra &&
                package_meets(&twin->package, need->specifiers) &&
                !package_meets(&installed->package, need->specifiers))
                return true;
    return false;
}

/* A package that stumbles over its own names, or lacks one, may be a mix of two releases. Where
 * only conda's record is left of one, that matters if it is the one that is needed. */
static struct conflict mixture_find(const struct traceback *traceback, const struct conflict *found)
{
    const struct party *party =
        found->provider.kind ? &found->provider : &traceback_last(traceback)->party;
    const struct installed *twin =
        party->installed ? index_twin(traceback->inquiry->index, party->installed) : NULL;
    bool at_fault =
        traceback_is_in_import(traceback) || (found->kind && found->user.kind != PARTY_USER);
    if (!twin || !at_fault ||
        !(twin->metadata || needs_rather(found->user.installed, twin, party->installed)))
        return (struct conflict){0};
    return conflict_at(CONFLICT_TWO_RELEASES, traceback_asker(traceback), *party,
                       twin->package.version);
}

static struct conflict own_conflict(const struct traceback *traceback)
{
    const struct inquiry *inquiry = traceback->inquiry;
    struct conflict conflict = conflict_of_shadow(traceback);
    if (!conflict.kind)
        conflict = conflict_of_damage(traceback);
    if (!conflict.kind)
        conflict = conflict_of_library_search(traceback);
    if (!conflict.kind)
        conflict = by_complaint[traceback->complaint.kind](traceback);
    if (conflict.kind >= CONFLICT_ABSENT)
        return conflict;
    /* A name that a package lacks of its own may be one that it could not make without another. */
    bool is_own =
        conflict.kind == CONFLICT_NAME && parties_equal(&conflict.user, &conflict.provider);
    if (!conflict.provider.kind || is_own) {
        struct conflict alone = {CONFLICT_ALONE, conflict.user, .name = conflict.name};
        conflict = is_own ? (struct conflict){0} : conflict_of_refusal(traceback);
        conflict = conflict.kind ? conflict : conflict_of_crossing(traceback);
        if (is_own && !conflict.provider.kind && alone.user.kind == PARTY_PACKAGE &&
            traceback_is_in_import(traceback))
            conflict = alone;
    }
    struct conflict mixture = mixture_find(traceback, &conflict);
    if (mixture.kind)
        return mixture;
    if (conflict.kind >= CONFLICT_ABSENT || is_between_two(inquiry, &conflict))
        return conflict;
    bool may_be_of_release =
        (conflict.kind == CONFLICT_NAME || conflict.kind == CONFLICT_KEYWORD) &&
        conflict.user.kind == PARTY_USER && conflict.provider.installed;
    conflict.kind = CONFLICT_OWN_LINE;
    return may_be_of_release ? conflict : (struct conflict){0};
}

static bool says_more(const struct conflict *own, const struct conflict *inner)
{
    return !inner->kind || conflict_is_vague(inner) ||
           (inner->kind == CONFLICT_ABSENT && !inner->requirements.count &&
            own->requirements.count);
}

/* An exception that was raised on purpose while another was handled only rewords that one. A failed
 * import there is the second choice, so the first counts only if the second shows nothing, or if
 * the first has been retired and the second has no known supplier. */
static struct conflict chain_search(const struct inquiry *inquiry,
                                    const struct statement *statement,
                                    const struct traceback *outer, int length)
{
    struct traceback traceback;
    if (length == LONGEST_CHAIN || !traceback_read(&traceback, inquiry, statement, outer))
        return (struct conflict){0};
    bool rewords =
        statement->raised_from ||
        source_find_name(frame_statement(&traceback, traceback_last(&traceback)), "raise");
    struct conflict inner = {0};
    if (statement->inner &&
        (rewords || traceback_is_of_type(&traceback, "ImportError ModuleNotFoundError")))
        inner = chain_search(inquiry, statement->inner, &traceback, length + 1);
    bool reworded = rewords && statement->inner;
    if (reworded && !inner.kind && statement_is_of_load(statement->inner))
        return inner;
    struct conflict own = own_conflict(&traceback);
    bool second_is_obscure = own.kind == CONFLICT_ABSENT && !own.requirements.count;
    if ((conflict_is_vague(&own) && (reworded || inner.kind)) ||
        (second_is_obscure && inner.removed))
        return inner;
    return own.kind && (!reworded || says_more(&own, &inner)) ? own : inner;
}

/* A message that the tables know has causes of its own. */
static struct conflict setting_search(const struct inquiry *inquiry,
                                      const struct statement *statement)
{
    struct conflict found = {0};
    for (int length = 0; statement && length < LONGEST_CHAIN; length++) {
        if (statement->known && statement->known->role == ROLE_CAUSE)
            return (struct conflict){0};
        found = found.kind ? found : conflict_of_setting(inquiry, statement);
        statement = statement->inner;
    }
    return found;
}

/* Older packages name their Pythons only among their classifiers, from the oldest on. */
static int64_t oldest_python_in(const char *metadata)
{
    text_list required = manifest_field(metadata, "Requires-Python");
    const char *minor =
        required.count ? text_between(text_replace(required.items[0], " ", ""), ">=3.", ",") : NULL;
    minor = text_or(minor, text_between(metadata, ":: Python :: 3.", "\n"));
    return minor ? version_part(minor, 0) : 0;
}

static void age_read(struct party *party)
{
    const char *folder = party->installed ? party->installed->metadata : NULL;
    const char *text = folder ? disk_read(path_join(folder, "METADATA")) : NULL;
    if (!text)
        return;
    text_list formats = manifest_field(text, "Metadata-Version");
    party->metadata_format = formats.count ? formats.items[0] : NULL;
    party->oldest_python = oldest_python_in(text);
}

struct conflict conflict_find(const struct inquiry *inquiry, const struct statement *statement)
{
    struct conflict conflict = {0};
    bool is_warning = statement->passing && text_ends(statement->type, "Warning");
    if (statement->kind == STATEMENT_EXCEPTION && !is_warning)
        conflict = chain_search(inquiry, statement, NULL, 0);
    if (!is_warning && (!conflict.kind || conflict_is_vague(&conflict))) {
        struct conflict setting = setting_search(inquiry, statement);
        conflict = setting.kind ? setting : conflict;
    }
    age_read(&conflict.user);
    age_read(&conflict.provider);
    return conflict;
}
