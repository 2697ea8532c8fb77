/* A call whose arguments another package's function does not take. The frame that makes the call
 * may only pass on what it was given, so the question is who chose those arguments. */
#include <string.h>

#include "report/base/text.h"
#include "report/packages/conflicts/definers.h"
#include "report/packages/conflicts/kinds.h"

static bool has_keyword(const char *text, const char *keyword)
{
    for (const char *at = text; (at = source_find_name(at, keyword)); at += strlen(keyword)) {
        const char *after = at + strlen(keyword);
        if ((after[0] == '=' && after[1] != '=') || *after == '"' || *after == '\'')
            return true;
    }
    return false;
}

/* A call that spells the keyword decides. Otherwise it came in a dictionary, and if the user's
 * files have it, the user is taken to have put it there. */
static const struct owned_frame *keyword_origin(const struct traceback *traceback)
{
    const char *keyword = traceback->complaint.name;
    const struct owned_frame *holder = NULL, *users = NULL;
    bool passed_on = true;
    for (size_t i = traceback->frames.count; i-- > 0;) {
        const struct owned_frame *frame = &traceback->frames.items[i];
        const char *statement = frame_statement(traceback, frame);
        if (passed_on && has_keyword(statement, keyword))
            return frame;
        bool holds = has_keyword(frame_file_text(traceback, frame), keyword);
        if (holds && frame->party.kind == PARTY_USER)
            users = users ? users : frame;
        else if (holds && passed_on && !holder)
            holder = frame;
        passed_on &= text_has(statement, "**");
    }
    return users ? users : holder;
}

/* The call must name what it calls: otherwise it calls whatever it was handed. */
static const struct owned_frame *arguments_origin(const struct traceback *traceback,
                                                  const text_list *callee)
{
    for (size_t i = traceback->frames.count; i-- > 0;) {
        const struct owned_frame *frame = &traceback->frames.items[i];
        const char *statement = frame_statement(traceback, frame);
        if (text_has(statement, "(*") || text_has(statement, ", *"))
            continue;
        EACH (part, *callee)
            if (source_find_name(statement, *part))
                return frame;
        break;
    }
    return NULL;
}

/* From Python 3.10 on, a method's name has its class. */
static struct party callee_owner(const struct traceback *traceback,
                                 const struct owned_frame *origin, const text_list *callee)
{
    const char *first = callee->items[0];
    bool is_method = callee->count > 1 && !text_starts(callee->items[1], "<");
    const struct owned_frame *last = traceback_last(traceback);
    struct party found = {0};
    if (!text_starts(first, "__"))
        found = definer_find(traceback, origin, is_method ? DEFINES_CLASS : DEFINES_FUNCTION, first)
                    .party;
    if (found.kind)
        return found;
    /* What wraps the function is most likely its own package's, and so is what the line names. */
    if (last != origin)
        return last->party;
    installed_list named = packages_imported(
        traceback->inquiry, frame_file_text(traceback, origin),
        text_between(text_format(" %s", text_or(frame_statement(traceback, origin), "")), " ",
                     "("));
    return named.count == 1 ? party_of_installed(named.items[0]) : found;
}

struct conflict conflict_of_call(const struct traceback *traceback)
{
    const struct complaint *complaint = &traceback->complaint;
    text_list callee = texts_split(complaint->subject, ".");
    bool of_keyword = complaint->kind == COMPLAINT_KEYWORD;
    const struct owned_frame *origin =
        of_keyword ? keyword_origin(traceback) : arguments_origin(traceback, &callee);
    if (!origin)
        return (struct conflict){0};
    struct conflict conflict =
        conflict_at(of_keyword ? CONFLICT_KEYWORD : CONFLICT_ARGUMENTS, origin,
                    callee_owner(traceback, origin, &callee), complaint->name);
    conflict.callee = complaint->subject;
    return parties_equal(&conflict.user, &conflict.provider) ? (struct conflict){0} : conflict;
}
