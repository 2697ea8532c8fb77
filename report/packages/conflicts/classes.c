/* An attribute that another package's class lacks, and an abstract method that it has gained. */
#include <string.h>

#include "report/base/text.h"
#include "report/knowledge/python_modules.h"
#include "report/packages/conflicts/definers.h"
#include "report/packages/conflicts/kinds.h"

/* Whoever hands a library the wrong kind of object gets the same message. But then the attribute
 * is one that some other class has, in that library or in those that it works with. */
static bool attribute_is_nobodys(const struct traceback *traceback, const struct owned_frame *asker,
                                 const struct party *provider)
{
    installed_list packages = packages_within_reach(traceback, asker);
    *LIST_ADD(packages) = asker->party.installed;
    *LIST_ADD(packages) = provider->installed;
    EACH (package, packages)
        if (*package && package_definition(*package, DEFINES_ATTRIBUTE, traceback->complaint.name))
            return false;
    return !python_attribute_is_built_in(traceback->complaint.name);
}

/* A library that does not know the other package cannot have meant that package's objects. */
static bool knows_of(const struct traceback *traceback, const struct owned_frame *asker,
                     const struct party *provider)
{
    installed_list imported =
        packages_imported(traceback->inquiry, frame_file_text(traceback, asker), NULL);
    EACH (package, imported)
        if (*package == provider->installed)
            return true;
    return false;
}

struct conflict conflict_of_attribute(const struct traceback *traceback)
{
    const struct inquiry *inquiry = traceback->inquiry;
    const struct complaint *complaint = &traceback->complaint;
    const struct owned_frame *asker = traceback_asker(traceback);
    const char *dot = strrchr(complaint->subject, '.');
    const char *class = dot ? dot + 1 : complaint->subject;
    if (python_type_is_built_in(class) ||
        !source_find_name(frame_statement(traceback, asker), complaint->name))
        return (struct conflict){0};

    /* A compiled class has its module in its name. */
    struct definer definer =
        dot ? (struct definer){.party = party_of_module(inquiry, complaint->subject)}
            : definer_find(traceback, asker, DEFINES_CLASS, class);
    struct party base = definer_base(inquiry, definer, class);
    struct party provider = parties_equal(&definer.party, &asker->party) ? base : definer.party;
    if (provider.kind != PARTY_PACKAGE)
        return (struct conflict){0};
    bool related = parties_equal(&base, &asker->party) || parties_equal(&base, &provider) ||
                   knows_of(traceback, asker, &provider);
    if (!traceback_is_in_import(traceback) &&
        !(related &&
          (parties_are_in_doubt(inquiry, &asker->party, &provider) ||
           (asker->party.installed && attribute_is_nobodys(traceback, asker, &provider)))))
        return (struct conflict){0};
    return conflict_at(CONFLICT_NAME, asker, provider,
                       text_format("%s.%s", class, complaint->name));
}

struct conflict conflict_of_abstract(const struct traceback *traceback)
{
    const struct complaint *complaint = &traceback->complaint;
    struct definer definer =
        definer_find(traceback, traceback_last(traceback), DEFINES_CLASS, complaint->subject);
    struct party base = definer_base(traceback->inquiry, definer, complaint->subject);
    /* A class whose own package knows the method is abstract on purpose. */
    if (!base.installed || !package_definition(base.installed, DEFINES_FUNCTION, complaint->name) ||
        package_definition(definer.party.installed, DEFINES_FUNCTION, complaint->name))
        return (struct conflict){0};
    return (struct conflict){CONFLICT_ABSTRACT, definer.party,      base,
                             complaint->name,   complaint->subject, .file = definer.file};
}
