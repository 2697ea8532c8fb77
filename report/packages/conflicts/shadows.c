/* A file of the user's that Python took for an installed module of the same name. */
#include <string.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/packages/conflicts/kinds.h"
#include "report/packages/site.h"

/* Whose module Python would have found but for the folders that it searches first. */
static struct party party_behind(const struct inquiry *inquiry, const char *top)
{
    struct inquiry without = *inquiry;
    without.first_folders = (text_list){0};
    return party_of_module(&without, top);
}

static struct conflict shadow_of(const struct traceback *traceback, const char *top,
                                 const char *file, const struct owned_frame *asker)
{
    const struct inquiry *inquiry = traceback->inquiry;
    if (!file || party_of_file(inquiry, file).kind != PARTY_USER)
        return (struct conflict){0};
    struct party hidden = party_behind(inquiry, top);
    /* With no disk to ask, only a package's own wish for the name shows that it hides anything. */
    bool known =
        hidden.kind == PARTY_PYTHON ||
        (hidden.kind == PARTY_PACKAGE && (inquiry->index || asker->party.kind != PARTY_USER));
    if (!known)
        return (struct conflict){0};
    struct conflict conflict = conflict_at(CONFLICT_SHADOWED, asker, hidden, top);
    conflict.file = text_ends(file, "/__init__.py") ? path_folder(file) : file;
    conflict.line = 0;
    return conflict;
}

/* "random" of random.py and of random/__init__.py */
static const char *module_of_file(const char *file)
{
    return module_top(path_base(text_ends(file, "/__init__.py") ? path_folder(file) : file));
}

struct conflict conflict_of_shadow(const struct traceback *traceback)
{
    const struct complaint *complaint = &traceback->complaint;
    struct conflict conflict = {0};
    if (complaint->kind >= COMPLAINT_NO_MODULE && complaint->kind <= COMPLAINT_NO_NAME) {
        const char *top = module_top(complaint->subject);
        const char *file = module_find(traceback->inquiry, top).file;
        if (complaint->file &&
            (text_equal(top, complaint->subject) || python_site_of(complaint->file)))
            file = complaint->file;
        conflict = shadow_of(traceback, top, file, traceback_asker(traceback));
    }
    /* An installed module's import ran the user's file, which then failed in some way of its own.
     */
    for (size_t i = 1; !conflict.kind && i < traceback->frames.count; i++) {
        const struct owned_frame *frame = &traceback->frames.items[i], *asker = frame - 1;
        if (frame->party.kind != PARTY_USER || !frame_is_import(frame) ||
            asker->party.kind == PARTY_USER)
            continue;
        const char *top = module_of_file(frame->frame->file);
        const char *statement = frame_statement(traceback, asker);
        if (source_find_name(statement, "import") && source_find_name(statement, top))
            conflict = shadow_of(traceback, top, frame->frame->file, asker);
    }
    return conflict;
}
