/* A package that checks another's version, or its presence, and stops in words of its own. */
#include <ctype.h>
#include <string.h>

#include "report/base/text.h"
#include "report/base/version.h"
#include "report/knowledge/frameworks.h"
#include "report/packages/conflicts/kinds.h"
#include "report/packages/conflicts/suppliers.h"
#include "report/packages/metadata.h"

enum { LONGEST_MESSAGE = 1000 };

static const char name_letters[] = "abcdefghijklmnopqrstuvwxyz0123456789_-";

static bool has_any(const char *message, const char *words)
{
    text_list parts = texts_split(words, ",");
    EACH (part, parts)
        if (text_has(message, *part))
            return true;
    return false;
}

static bool names_release(const char *message, const char *version)
{
    const char *release = version_cut(version, 2), *at = strstr(message, release);
    return at && strchr(release, '.') && !isdigit((unsigned char)at[strlen(release)]) &&
           (at == message || !strchr("0123456789.", at[-1]));
}

/* A message calls opencv-python-headless just OpenCV. */
static struct installed *flavour_required(const struct inquiry *inquiry,
                                          const struct installed *raiser, const char *name)
{
    struct installed *found = NULL;
    if (raiser)
        EACH (need, raiser->needs) {
            struct installed *installed = text_starts(need->name, text_format("%s-", name))
                                              ? inquiry_package(inquiry, need->name)
                                              : NULL;
            if (found && installed && installed != found)
                return NULL;
            found = installed ? installed : found;
        }
    return found;
}

/* With no list of packages, a word is a package's name if an operator follows it at once. */
static struct party party_of_word(const struct inquiry *inquiry, const struct party *raiser,
                                  const char *word, const char *after)
{
    const char *name = metadata_normal_name(word);
    for (size_t i = 0; framework_at(i); i++)
        if (strcasecmp(framework_at(i)->title, word) == 0 && !inquiry_package(inquiry, name))
            name = texts_split(framework_at(i)->packages, " ").items[0];
    struct installed *installed = inquiry_package(inquiry, name);
    struct installed *flavour =
        installed ? NULL : flavour_required(inquiry, raiser->installed, name);
    if (flavour && names_release(after, flavour->package.version))
        installed = flavour;
    if (installed)
        return party_of_installed(installed);
    bool named = !inquiry->index && isalpha((unsigned char)*word) && strspn(after, "<>=~");
    return named ? (struct party){PARTY_PACKAGE, .name = name} : (struct party){0};
}

/* A demand that the installed release fails is surer than the mere mention of that release. */
static struct conflict demand_find(const struct traceback *traceback,
                                   const struct owned_frame *raiser, const char *message)
{
    struct conflict mention = {0};
    for (const char *at = message; *(at += strcspn(at, name_letters));) {
        const char *word = text_slice(at, strspn(at, name_letters));
        at += strlen(word);
        struct party named = party_of_word(traceback->inquiry, &raiser->party, word, at);
        if (!named.kind || parties_equal(&named, &raiser->party))
            continue;
        struct conflict conflict = conflict_at(CONFLICT_REFUSED, raiser, named, NULL);
        conflict.wanted = complaint_specifiers(at);
        if (conflict.wanted &&
            (!named.version || !version_satisfies(named.version, conflict.wanted)))
            return conflict;
        conflict.wanted = NULL;
        if (!mention.kind && named.version &&
            (names_release(message, named.version) ||
             (traceback->inquiry->known &&
              pin_disappointed(traceback->inquiry->known, raiser->party.name, named.name))))
            mention = conflict;
    }
    return mention;
}

/* What the package's own source tells the user to install is no guess. A name that it filled in is.
 */
static struct conflict advice_find(const struct traceback *traceback,
                                   const struct owned_frame *raiser, const char *message)
{
    const char *rest = text_or(text_between(message, "pip install ", "\n"), "");
    const char *name = text_slice(rest, strspn(rest, name_letters));
    if (!isalpha((unsigned char)*name) ||
        inquiry_package(traceback->inquiry, metadata_normal_name(name)) ||
        !source_find_name(frame_file_text(traceback, raiser),
                          text_format("pip install %s", name)) ||
        text_starts(rest + strlen(name), "+") || text_has(rest, " -"))
        return (struct conflict){0};
    struct conflict conflict = conflict_at(CONFLICT_ABSENT, raiser, (struct party){0}, name);
    texts_add(&conflict.requirements, name);
    return conflict;
}

static struct conflict absence_find(const struct traceback *traceback,
                                    const struct owned_frame *raiser, const char *message)
{
    for (const char *at = message; *(at += strcspn(at, name_letters));) {
        const char *word = text_slice(at, strspn(at, name_letters));
        at += strlen(word);
        const char *name = metadata_normal_name(word);
        struct conflict conflict = conflict_at(CONFLICT_ABSENT, raiser, (struct party){0}, word);
        EACH (need, raiser->party.installed->needs)
            if (text_equal(need->name, name) &&
                suppliers_find_declared(traceback->inquiry, &conflict, true))
                return conflict;
    }
    return advice_find(traceback, raiser, message);
}

struct conflict conflict_of_refusal(const struct traceback *traceback)
{
    const struct owned_frame *raiser = traceback_last_outside(traceback, &(struct party){0});
    const char *whole = text_or(traceback->statement->message, "");
    char *message = text_slice(whole, strnlen(whole, LONGEST_MESSAGE));
    for (char *at = message; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    if (!raiser || raiser->party.kind != PARTY_PACKAGE ||
        statement_is_of_load(traceback->statement))
        return (struct conflict){0};
    struct conflict conflict = {0};
    /* Without a list of packages, "requires top_p>0.0" would pass for a package's requirement. */
    bool may_be_of_release = traceback->inquiry->index ||
                             traceback_is_of_type(traceback, "ImportError") ||
                             has_any(message, "version,install");
    if (may_be_of_release && has_any(message, "requir,version,compatible,upgrade,needs"))
        conflict = demand_find(traceback, raiser, message);
    if (!conflict.kind && raiser->party.installed &&
        (has_any(message, "not installed,pip install,no package metadata") ||
         traceback_is_of_type(traceback, "ImportError ModuleNotFoundError")))
        conflict = absence_find(traceback, raiser, message);
    return conflict;
}
