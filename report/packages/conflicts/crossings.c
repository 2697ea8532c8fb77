/* An exception whose message names nobody, but which arose where one package uses another. While
 * a package is imported the user has handed it nothing, so then the fault is not the user's. */
#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/python_modules.h"
#include "report/packages/conflicts/definers.h"
#include "report/packages/conflicts/kinds.h"

/* The first come from code that meets what it did not expect, and the second from code that says
 * no. Python's other exceptions tell of the machine or of the job's data. */
static const char surprises[] = "TypeError AttributeError NameError SyntaxError";
static const char rejections[] =
    "Exception ValueError KeyError RuntimeError AssertionError ImportError NotImplementedError";

struct crossing {
    const struct traceback *traceback;
    const struct owned_frame *raiser; /* the last frame that is not Python's; a package's */
    const struct conflict_facts *known;
    bool importing;
};

static bool pin_is_unmet(const struct crossing *crossing, const struct party *one,
                         const struct party *other)
{
    const struct pin *pin = pin_unmet(crossing->known, one->name, other->name);
    return pin && pin->version;
}

static bool was_replaced(const struct crossing *crossing, const char *name)
{
    const struct package_change *change = package_change_of(crossing->known, name);
    return change && change->before && change->after;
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
    static const char *const signs[] = {"CUDA",   "cuda",   "GPU",  "river",
                                        "nviron", "memory", "evice"};
    for (size_t i = 0; i < COUNT(signs); i++)
        if (text_has(traceback->statement->message, signs[i]))
            return true;
    return traceback->statement->known || statement_is_of_load(traceback->statement) ||
           text_has(frame_statement(traceback, traceback_last(traceback)), "environ");
}

/* The caller's own source spells the text that one of the other's functions turned down. */
static bool rejects_literal(const struct crossing *crossing, const struct owned_frame *caller)
{
    const struct traceback *traceback = crossing->traceback;
    const char *statement =
        text_replace(text_or(frame_statement(traceback, caller), ""), "\"", "'");
    const char *literal = text_between(traceback->statement->message, "'", "'");
    if (!literal || !text_has(statement, text_format("('%s'", literal)) ||
        traceback_is_of_type(traceback, "KeyError"))
        return false;
    installed_list named =
        packages_imported(traceback->inquiry, frame_file_text(traceback, caller), statement);
    return named.count == 1 && named.items[0] == crossing->raiser->party.installed;
}

/* The last package was called by another, and not imported by it. */
static struct conflict call_between(const struct crossing *crossing)
{
    const struct traceback *traceback = crossing->traceback;
    const struct party *callee = &crossing->raiser->party;
    const struct owned_frame *caller = traceback_last_outside(traceback, callee);
    if (!caller || caller->party.kind != PARTY_PACKAGE)
        return (struct conflict){0};
    bool called = true;
    for (const struct owned_frame *frame = caller + 1; frame <= crossing->raiser; frame++)
        called &= !frame_is_import(frame);
    bool unmet = pin_is_unmet(crossing, &caller->party, callee) ||
                 pin_is_unmet(crossing, callee, &caller->party);
    bool surprised = traceback_is_of_type(traceback, surprises) &&
                     !names_plain_value(traceback->statement->message);
    return called && (crossing->importing || (unmet && surprised) ||
                      rejects_literal(crossing, caller))
               ? conflict_at(CONFLICT_OTHER, caller, *callee, NULL)
               : (struct conflict){0};
}

static bool users_files_are_as_they_were(const struct crossing *crossing)
{
    struct stat status;
    EACH (frame, crossing->traceback->frames)
        if (frame->party.kind == PARTY_USER && disk_stat(frame->frame->file, &status) &&
            status.st_mtime > crossing->known->last_good)
            return false;
    return true;
}

/* The same code ran before, and a package that has a part in the failure has changed since. */
static struct conflict change_between(const struct crossing *crossing)
{
    const struct traceback *traceback = crossing->traceback;
    const struct owned_frame *raiser = crossing->raiser;
    if (!crossing->known->changes.count ||
        !(crossing->importing || users_files_are_as_they_were(crossing)))
        return (struct conflict){0};
    const struct owned_frame *caller = traceback_last_outside(traceback, &raiser->party);
    if (caller &&
        (was_replaced(crossing, raiser->party.name) ||
         (caller->party.kind == PARTY_PACKAGE && was_replaced(crossing, caller->party.name))))
        return conflict_at(CONFLICT_OTHER, caller, raiser->party, NULL);
    installed_list imported = packages_within_reach(traceback, raiser);
    EACH (package, imported)
        if (*package && was_replaced(crossing, (*package)->package.name))
            return conflict_at(CONFLICT_OTHER, raiser, party_of_installed(*package), NULL);
    return (struct conflict){0};
}

static bool is_for_other_python(const struct traceback *traceback)
{
    const struct owned_frame *last = traceback_last(traceback);
    const char *message = traceback->statement->message;
    if (last->party.kind == PARTY_PYTHON)
        return python_module_checks_definitions(module_top(path_base(last->frame->file)));
    return traceback_is_of_type(traceback, "SyntaxError") ||
           text_has(message, "unsupported operand type(s) for |") ||
           text_has(message, "'type' object is not subscriptable");
}

/* The package that is being imported stumbled, over something that it took from another. */
static struct conflict use_between(const struct crossing *crossing)
{
    const struct traceback *traceback = crossing->traceback;
    const struct inquiry *inquiry = traceback->inquiry;
    const struct owned_frame *raiser = crossing->raiser;
    if (!crossing->importing)
        return (struct conflict){0};
    const char *text = frame_file_text(traceback, raiser);
    installed_list imported = packages_imported(inquiry, text, NULL);
    EACH (package, imported) {
        struct party other = party_of_installed(*package);
        if (pin_is_unmet(crossing, &raiser->party, &other))
            return conflict_at(CONFLICT_OTHER, raiser, other, NULL);
    }
    if (is_for_other_python(traceback))
        return conflict_at(CONFLICT_OTHER, raiser,
                           party_of_python(text_or(inquiry->library, raiser->frame->file)), NULL);
    if (!traceback_is_of_type(traceback, surprises))
        return (struct conflict){0};
    installed_list used =
        packages_imported(inquiry, text, text_or(frame_statement(traceback, raiser), ""));
    bool is_plain = used.count == 1 && used.items[0] != raiser->party.installed;
    return conflict_at(is_plain ? CONFLICT_OTHER : CONFLICT_ALONE, raiser,
                       is_plain ? party_of_installed(used.items[0]) : (struct party){0}, NULL);
}

struct conflict conflict_of_crossing(const struct traceback *traceback)
{
    const struct conflict_facts *known = traceback->inquiry->known, none = {0};
    const struct crossing crossing = {traceback,
                                      traceback_last_outside(traceback, &(struct party){0}),
                                      known ? known : &none, traceback_is_in_import(traceback)};
    if (!crossing.raiser || crossing.raiser->party.kind != PARTY_PACKAGE ||
        tells_of_machine(traceback))
        return (struct conflict){0};
    const char *type = text_or(traceback->statement->type, "");
    bool of_raisers_type = text_has(type, ".") && text_has(crossing.raiser->frame->file,
                                                           text_format("/%s/", module_top(type)));
    if (!traceback_is_of_type(traceback, surprises) &&
        !traceback_is_of_type(traceback, rejections) && !of_raisers_type)
        return (struct conflict){0};
    struct conflict conflict = call_between(&crossing);
    conflict = conflict.kind ? conflict : change_between(&crossing);
    return conflict.kind ? conflict : use_between(&crossing);
}
