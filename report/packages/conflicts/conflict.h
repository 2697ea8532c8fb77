/* How the Python packages of a job stand against each other. Saved with the trace: add fields,
 * never rename them. */
#ifndef REPORT_PACKAGES_CONFLICTS_CONFLICT_H
#define REPORT_PACKAGES_CONFLICTS_CONFLICT_H

#include <stdint.h>

#include "report/base/schema.h"
#include "report/words/statement.h"

enum party_kind { PARTY_UNKNOWN, PARTY_PACKAGE, PARTY_PYTHON, PARTY_USER };

/* Whose code something is. With nothing but a path to go by, a package has its folder's name. */
struct party {
    enum party_kind kind;
    const char *name, *version, *site;
    /* The oldest Python 3 that it supports, and its metadata's format. Both rise over the years,
     * and they are all that the files tell of a release's age. */
    int64_t oldest_python;
    const char *metadata_format;

    struct installed *installed; /* not saved */
};

enum conflict_kind {
    CONFLICT_NONE,
    CONFLICT_NAME,      /* the provider lacks a module, a name or an attribute */
    CONFLICT_KEYWORD,   /* its function `callee` does not take the keyword `name` */
    CONFLICT_ARGUMENTS, /* `callee` takes other arguments */
    CONFLICT_ABSTRACT,  /* it asks for a method `name` that the user's class `callee` lacks */
    CONFLICT_REFUSED,   /* the user checked its version, and stopped */
    CONFLICT_OPERATOR,  /* the user's compiled code did not register the operator `name` with it */
    CONFLICT_GENERATED, /* the user's code was generated for another release of it */
    CONFLICT_BINARY,    /* the user's compiled code was built for another release of it */
    CONFLICT_OTHER,     /* the exception arose between the two, and nothing more is known */
    CONFLICT_ALONE,     /* the user fails as it is imported, and no provider is known */

    CONFLICT_ABSENT,       /* the module `name` is nowhere that this Python looks */
    CONFLICT_UNBUILT,      /* Python was built without its own module `name` */
    CONFLICT_SHADOWED,     /* the user's `file` was imported in place of the provider's `name` */
    CONFLICT_LOST_FILE,    /* the provider's `file`, or its project's `folder`, is gone */
    CONFLICT_OTHER_PYTHON, /* the provider's `file` was compiled for another Python */
    CONFLICT_TWO_RELEASES, /* the provider's folder holds release `name` of it too */
    CONFLICT_BAD_BYTECODE, /* Python could not read a .pyc file in one of the `folders` */
    CONFLICT_NO_LIBRARY,   /* the user looked for the library `name` without opening it */
    CONFLICT_SETTING,      /* the user cannot work with the `setting` */

    /* The user's own line wants a name or a keyword that the provider lacks. That may be a slip, so
     * no finding rests on it. */
    CONFLICT_OWN_LINE,
};

/* One time that an exception was raised. Numbers tell which, since redaction rewrites texts. */
struct occurrence {
    int64_t time, chain; /* the statement's, and a digest of its frames' line numbers */
};
typedef LIST(struct occurrence) occurrence_list;

/* Environment variables that have one value, and the place that sets the first. */
struct setting_fault {
    text_list names;
    const char *value; /* or the part of it that was turned down; NULL if it is not to be shown */
    const char *file;
    int64_t line;
    bool in_command;
    bool path_absent; /* the value is a path, and nothing is there */
    bool by_mode;     /* see struct python_mode */
};

/* What lies behind one exception: `user` wants something of `provider`. */
struct conflict {
    enum conflict_kind kind;
    struct party user, provider;
    const char *name, *callee;
    const char *file; /* the user's that wants it, unless the kind says otherwise */
    int64_t line;
    const char *wanted; /* the releases of the provider that would do, if the failure tells: "<2" */
    bool removed;       /* the provider is known to have had the name once */
    const char *hidden; /* the exception that a lazy importer swallowed */

    /* For an absent module. */
    text_list requirements; /* those of the user's that are not installed and may supply it */
    const char *extra;      /* the user's extra that asks for them */
    const char *elsewhere;  /* another interpreter that has it */
    const char *folder;     /* of the user's, which holds it but is not searched */

    text_list folders;
    struct setting_fault setting;

    occurrence_list occurrences; /* many ranks may raise the same exception */
};
typedef LIST(struct conflict) conflict_list;

/* One installed package's requirement of another. */
struct pin {
    const char *requirer, *requirer_version;
    const char *name, *specifiers; /* NULL specifiers allow any release */
    const char *version;           /* that is installed, or NULL */
    const char *extra;             /* see struct dependency */
};
typedef LIST(struct pin) pin_list;

struct package_change {
    const char *name;
    const char *before, *after; /* NULL where it was not installed, or is not */
};
typedef LIST(struct package_change) package_change_list;

struct conflict_facts {
    bool sought; /* the environment was asked; otherwise an exception's text is all there is */
    conflict_list conflicts;
    pin_list unmet; /* in the whole environment; of an extra only if another release is installed */
    pin_list held;  /* the pins that the parties to the conflicts meet */

    text_list installed_last;    /* by name; empty if all was installed together */
    int64_t last_good;           /* when the same command last succeeded, since 1970; or 0 */
    package_change_list changes; /* since then */
};

extern const struct schema conflict_facts_schema;

/* Marks the conflict as the one behind this exception, besides any others. */
void conflict_bind(struct conflict *conflict, const struct statement *statement);
const struct conflict *conflict_behind(const struct conflict_facts *facts,
                                       const struct statement *statement);

/* The requirer's pin on that package, if it is not met; else NULL. */
const struct pin *pin_unmet(const struct conflict_facts *facts, const char *requirer,
                            const char *name);

/* Likewise, but a pin of one of its extras will do. That binds nobody, so it only tells what the
 * requirer's own code expects, once that has failed. */
const struct pin *pin_disappointed(const struct conflict_facts *facts, const char *requirer,
                                   const char *name);

const struct package_change *package_change_of(const struct conflict_facts *facts,
                                               const char *name);

/* Whether the message did not say what is wrong. */
bool conflict_is_vague(const struct conflict *conflict);

bool parties_equal(const struct party *one, const struct party *other);

#endif
