/* A module that cannot be found, and a name that a module lacks. */
#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/knowledge/python_modules.h"
#include "report/packages/conflicts/kinds.h"
#include "report/packages/conflicts/suppliers.h"

/* A name that the frame's own code does not spell came from elsewhere, such as the user's settings.
 * A traceback shows only the first line of a statement, so without the file an import will do. */
static bool spells(const struct traceback *traceback, const struct owned_frame *frame,
                   const char *name)
{
    const char *text = frame_file_text(traceback, frame), *line = frame->frame->source;
    return text ? source_find_name(text, name) != NULL
                : !line || source_find_name(line, name) || source_find_name(line, "import");
}

/* A package lists the module's file, and Python did not get it. */
static struct conflict lost_module_find(const struct traceback *traceback, const char *module)
{
    static const char *const forms[] = {"/__init__.py,", ".py,", ".abi3.so,", ".so,", ".cpython-"};
    struct package_index *index = traceback->inquiry->index;
    const char *stem = text_replace(module, ".", "/");
    EACH (site, traceback->inquiry->python->sites)
        for (size_t i = 0; i < COUNT(forms); i++) {
            const char *file = NULL;
            struct installed *lister =
                index_lister(index, *site, text_format("%s%s", stem, forms[i]), &file);
            if (!lister || (disk_has(file) && (traceback->complaint.kind != COMPLAINT_NO_MODULE ||
                                               !text_has(path_base(file), ".cpython-"))))
                continue;
            struct conflict conflict =
                conflict_at(disk_has(file) ? CONFLICT_OTHER_PYTHON : CONFLICT_LOST_FILE,
                            traceback_asker(traceback), party_of_installed(lister), module);
            conflict.file = file;
            conflict.line = 0;
            return conflict;
        }
    return (struct conflict){0};
}

/* A module that Python, or a package that every environment once had, has stopped bringing. */
static struct conflict retirement_find(const struct traceback *traceback, const char *module)
{
    const struct retired_module *retired = python_module_retired(module_top(module));
    if (!retired)
        return (struct conflict){0};
    const struct inquiry *inquiry = traceback->inquiry;
    struct installed *home = retired->package ? inquiry_package(inquiry, retired->package) : NULL;
    struct party provider = home ? party_of_installed(home) : party_of_module(inquiry, "sys");
    bool gone =
        home || (!retired->package &&
                 (!provider.version || version_compare(provider.version, retired->since) >= 0));
    struct conflict conflict = conflict_at(gone ? CONFLICT_NAME : CONFLICT_ABSENT,
                                           traceback_asker(traceback), provider, module);
    conflict.removed = true;
    conflict.wanted = text_format("<%s", retired->since);
    if (!home && (gone || retired->package))
        texts_add_once(&conflict.requirements, retired->supplier);
    return conflict;
}

static struct conflict absence_find(const struct traceback *traceback, const char *module)
{
    const struct inquiry *inquiry = traceback->inquiry;
    const struct owned_frame *asker = traceback_asker(traceback);
    if (asker->party.kind == PARTY_PYTHON && *module == '_')
        return conflict_at(CONFLICT_UNBUILT, asker, asker->party, module);
    struct conflict conflict = conflict_at(CONFLICT_ABSENT, asker, (struct party){0}, module);
    if (!inquiry->index)
        return conflict;
    if (asker->party.kind == PARTY_USER) {
        conflict.elsewhere = suppliers_find_interpreter(inquiry, module);
        conflict.folder = suppliers_find_folder(inquiry, module);
    }
    /* A package often counts on what its own requirements bring, or is called by one that does. */
    for (const struct owned_frame *frame = asker + 1; frame-- > traceback->frames.items;) {
        conflict.user = frame->party;
        if (suppliers_find_declared(inquiry, &conflict, true))
            return conflict;
    }
    conflict.user = asker->party;
    suppliers_find_declared(inquiry, &conflict, false);
    return conflict;
}

struct conflict conflict_of_module(const struct traceback *traceback)
{
    const struct inquiry *inquiry = traceback->inquiry;
    const char *module = traceback->complaint.subject, *dot = strrchr(module, '.');
    const struct owned_frame *asker = traceback_asker(traceback);
    struct conflict conflict =
        inquiry->index ? lost_module_find(traceback, module) : (struct conflict){0};
    if (conflict.kind || complaint_is_of_pickle(traceback->statement) ||
        (dot && !spells(traceback, asker, dot + 1)))
        return conflict;
    struct party parent =
        dot && !python_module_is_namespace(text_slice(module, (size_t)(dot - module)))
            ? party_of_module(inquiry, module)
            : (struct party){0};
    if (parent.kind)
        return conflict_at(CONFLICT_NAME, asker, parent, module);
    conflict = retirement_find(traceback, module);
    return conflict.kind ? conflict : absence_find(traceback, module);
}

static bool tells_of_removal(const char *message)
{
    return text_has(message, "moved") || text_has(message, "deprecated");
}

/* A module's __getattr__ may explain in words of its own that it has dropped a name. */
static struct conflict removal_find(const struct traceback *traceback)
{
    const struct owned_frame *asker = traceback_asker(traceback), *last = traceback_last(traceback);
    const char *message = traceback->statement->message;
    if (asker == last || !tells_of_removal(message))
        return (struct conflict){0};
    text_list words = texts_split(message, " `'\"\n");
    const char *name = words.count ? words.items[0] : "", *dot = strrchr(name, '.');
    if (!dot || !spells(traceback, asker, dot + 1))
        return (struct conflict){0};
    struct conflict conflict = conflict_at(CONFLICT_NAME, asker, last->party, name);
    conflict.removed = true;
    const char *wanted = complaint_specifiers(strstr(message, name) + strlen(name));
    if (last->party.version && !version_satisfies(last->party.version, wanted))
        conflict.wanted = wanted;
    return conflict;
}

struct conflict conflict_of_name(const struct traceback *traceback)
{
    const struct inquiry *inquiry = traceback->inquiry;
    const struct complaint *complaint = &traceback->complaint;
    if (!complaint->kind)
        return removal_find(traceback);
    const struct owned_frame *asker = traceback_asker(traceback);
    const char *name = text_format("%s.%s", complaint->subject, complaint->name);
    struct conflict conflict = {0};
    if (inquiry->index && !(conflict = lost_module_find(traceback, complaint->subject)).kind)
        conflict = lost_module_find(traceback, name);
    if (conflict.kind || !spells(traceback, asker, complaint->name))
        return conflict;
    struct party provider = complaint->file ? party_of_file(inquiry, complaint->file)
                                            : party_of_module(inquiry, complaint->subject);
    /* What is imported from a folder with no code of its own is a module, and is absent. */
    if (!provider.kind && complaint->kind == COMPLAINT_NO_IMPORT)
        return absence_find(
            traceback, python_module_is_namespace(complaint->subject) ? name : complaint->subject);
    conflict = conflict_at(CONFLICT_NAME, asker, provider, name);
    conflict.removed = tells_of_removal(traceback->statement->message);
    return conflict;
}
