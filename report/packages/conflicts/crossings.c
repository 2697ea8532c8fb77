/* An exception whose message names nobody, but which arose where one package uses another. While
 * a package is imported the user has handed it nothing, so then the fault lies between the two. */
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/python_modules.h"
#include "report/packages/conflicts/definers.h"
#include "report/packages/conflicts/kinds.h"

/* These come from code that meets what it did not expect. The others tell of the machine. */
static const char surprises[] = "TypeError AttributeError KeyError NameError NotImplementedError";
static const char rejections[] = "ValueError RuntimeError AssertionError ImportError";

static bool pin_is_unmet(const struct inquiry *inquiry, const struct party *one,
                         const struct party *other)
{
    const struct pin *pin =
        inquiry->known ? pin_unmet(inquiry->known, one->name, other->name) : NULL;
    return pin && pin->version;
}

/* A message about a string or a None is as likely to be about the user's own value. */
static bool names_plain_value(const char *message)
{
    text_list words = texts_split(message, " '\",:()<>\n");
    EACH (word, words)
        if (python_type_is_built_in(*word))
            return true;
    return false;
}

static bool tells_of_machine(const struct traceback *traceback)
{
    static const char *const signs[] = {"CUDA", "cuda",   "GPU",    "driver",
                                        ".so",  "nviron", "memory", "evice"};
    for (size_t i = 0; i < COUNT(signs); i++)
        if (text_has(traceback->statement->message, signs[i]))
            return true;
    return traceback->statement->known ||
           text_has(frame_statement(traceback, traceback_last(traceback)), "environ");
}

/* The last package was called by another, and not imported by it. */
static struct conflict call_between(const struct traceback *traceback,
                                    const struct owned_frame *raiser, bool importing)
{
    const struct inquiry *inquiry = traceback->inquiry;
    const struct owned_frame *caller = traceback_last_outside(traceback, &raiser->party);
    if (!caller || caller->party.kind != PARTY_PACKAGE)
        return (struct conflict){0};
    bool called = true;
    for (const struct owned_frame *frame = caller + 1; frame <= raiser; frame++)
        called &= !frame_is_import(frame);
    bool unmet = pin_is_unmet(inquiry, &caller->party, &raiser->party) ||
                 pin_is_unmet(inquiry, &raiser->party, &caller->party);
    bool between = importing
                       ? called
                       : unmet && traceback_is_of_type(traceback, "TypeError AttributeError") &&
                             !names_plain_value(traceback->statement->message);
    return between ? conflict_at(CONFLICT_OTHER, caller, raiser->party, NULL)
                   : (struct conflict){0};
}

/* The importing package itself stumbled, over something that it took from another. */
static struct conflict use_between(const struct traceback *traceback,
                                   const struct owned_frame *raiser)
{
    const struct inquiry *inquiry = traceback->inquiry;
    const char *text = frame_file_text(traceback, raiser);
    installed_list imported = packages_imported(inquiry, text, NULL);
    EACH (package, imported) {
        struct party other = party_of_installed(*package);
        if (pin_is_unmet(inquiry, &raiser->party, &other))
            return conflict_at(CONFLICT_OTHER, raiser, other, NULL);
    }
    const struct owned_frame *last = traceback_last(traceback);
    if (last->party.kind == PARTY_PYTHON)
        return python_module_checks_definitions(module_top(path_base(last->frame->file)))
                   ? conflict_at(CONFLICT_OTHER, raiser, last->party, NULL)
                   : (struct conflict){0};
    installed_list used =
        packages_imported(inquiry, text, text_or(frame_statement(traceback, raiser), ""));
    return used.count == 1 && used.items[0] != raiser->party.installed &&
                   traceback_is_of_type(traceback, surprises)
               ? conflict_at(CONFLICT_OTHER, raiser, party_of_installed(used.items[0]), NULL)
               : (struct conflict){0};
}

struct conflict conflict_of_crossing(const struct traceback *traceback)
{
    const struct owned_frame *raiser = traceback_last_outside(traceback, &(struct party){0});
    bool importing = traceback_is_in_import(traceback);
    bool packages_own =
        raiser && text_starts(traceback->statement->type, text_format("%s.", raiser->party.name));
    if (!raiser || raiser->party.kind != PARTY_PACKAGE || tells_of_machine(traceback) ||
        !(traceback_is_of_type(traceback, surprises) ||
          traceback_is_of_type(traceback, rejections) || packages_own))
        return (struct conflict){0};
    struct conflict conflict = call_between(traceback, raiser, importing);
    return conflict.kind || !importing ? conflict : use_between(traceback, raiser);
}
