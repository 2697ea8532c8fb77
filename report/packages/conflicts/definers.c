#include "report/packages/conflicts/definers.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/text.h"

enum { MOST_SEARCHED = 40, MOST_BASES = 6 };

static void candidate_add(installed_list *candidates, struct installed *installed)
{
    EACH (known, *candidates)
        if (*known == installed)
            return;
    if (installed)
        *LIST_ADD(*candidates) = installed;
}

static void candidates_add(installed_list *candidates, installed_list more)
{
    EACH (each, more)
        candidate_add(candidates, *each);
}

installed_list packages_imported(const struct inquiry *inquiry, const char *file_text,
                                 const char *used_in)
{
    installed_list packages = {0};
    struct map asked = {0};
    import_list imports = source_imports(file_text);
    EACH (import, imports)
        if ((!used_in || source_find_name(used_in, import->name)) &&
            map_add_once(&asked, import->module))
            candidate_add(&packages, party_of_module(inquiry, import->module).installed);
    return packages;
}

installed_list packages_within_reach(const struct traceback *traceback,
                                     const struct owned_frame *frame)
{
    installed_list packages =
        packages_imported(traceback->inquiry, frame_file_text(traceback, frame), NULL);
    if (frame->party.installed)
        EACH (need, frame->party.installed->needs)
            if (!need->extra)
                *LIST_ADD(packages) = inquiry_package(traceback->inquiry, need->name);
    return packages;
}

/* The nearer a package is to the frame, the earlier it comes. */
static installed_list candidates_list(const struct traceback *traceback,
                                      const struct owned_frame *from)
{
    const struct inquiry *inquiry = traceback->inquiry;
    const char *text = frame_file_text(traceback, from);
    struct installed *own = from->party.installed;
    installed_list candidates = {0};
    for (const struct owned_frame *frame = traceback_last(traceback); frame > from; frame--)
        candidate_add(&candidates, frame->party.installed);
    candidates_add(&candidates,
                   packages_imported(inquiry, text, text_or(frame_statement(traceback, from), "")));
    candidate_add(&candidates, own);
    candidates_add(&candidates, packages_imported(inquiry, text, NULL));
    for (size_t i = (size_t)(from - traceback->frames.items); i-- > 0;) {
        const struct owned_frame *frame = &traceback->frames.items[i];
        candidate_add(&candidates, frame->party.installed);
        if (frame->party.kind == PARTY_USER)
            candidates_add(&candidates,
                           packages_imported(inquiry, frame_file_text(traceback, frame), NULL));
    }
    if (own)
        EACH (need, own->needs)
            candidate_add(&candidates, index_resolve(inquiry->index, own, need->name));
    return candidates;
}

struct definer definer_find(const struct traceback *traceback, const struct owned_frame *from,
                            enum definition kind, const char *name)
{
    if (!traceback->inquiry->index)
        return (struct definer){0};
    EACH (frame, traceback->frames)
        if (frame->party.kind == PARTY_USER &&
            source_definition(frame_file_text(traceback, frame), kind, name))
            return (struct definer){frame->party, frame->frame->file};
    installed_list candidates = candidates_list(traceback, from);
    for (size_t i = 0; i < candidates.count && i < MOST_SEARCHED; i++) {
        const char *file = package_definition(candidates.items[i], kind, name);
        if (file)
            return (struct definer){party_of_installed(candidates.items[i]), file};
    }
    return (struct definer){0};
}

struct party definer_base(const struct inquiry *inquiry, struct definer definer, const char *name)
{
    struct installed *own = definer.party.installed;
    for (int step = 0; own && definer.file && step < MOST_BASES; step++) {
        const char *text = disk_read(definer.file);
        const char *head = source_definition(text, DEFINES_CLASS, name);
        const char *bases = head && head[strlen(name)] == '(' ? text_between(head, "(", ")") : "";
        installed_list packages = packages_imported(inquiry, text, bases);
        EACH (package, packages)
            if (*package != own)
                return party_of_installed(*package);
        text_list names = texts_split(bases, ",[ \n");
        if (!names.count)
            break;
        name = strrchr(names.items[0], '.') ? strrchr(names.items[0], '.') + 1 : names.items[0];
        definer.file = package_definition(own, DEFINES_CLASS, name);
    }
    return (struct party){0};
}
