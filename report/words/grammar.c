#include "report/words/grammar.h"

#include <string.h>

#include "report/words/forms.h"
#include "report/words/frames.h"
#include "report/words/opening.h"

/* How many lines of something else may come between two lines of a statement. */
enum { STRAYS_IN_TRACEBACK = 40, STRAYS_ELSEWHERE = 3 };

/* Lines that end a message and start nothing: prompts, fences, and the stacks of C++ and Rust. */
static const char *const closings[] = {
    "```",       "$ ",           "%w@%w:%*$ ",       "%w@%w:%*# ",
    "(%w) %w@",  "[%w@%w %w]$ ", "note: run with `", "stack backtrace:",
    "</details", "### ",         "Process %w:%$",    "Current thread 0x",
};

static bool has_form(const struct text_line *line, enum form_kind kind)
{
    return line->form && line->form->kind == kind;
}

static enum fit stray(struct draft *draft, size_t most)
{
    return ++draft->strays > most ? FIT_ENDS : FIT_ASIDE;
}

static void await(struct draft *draft, bool nested)
{
    draft->stage = STAGE_AWAITED;
    draft->nested = nested;
    draft->strays = 0;
}

/* After an announcement, an exception may have any name, and need have no frames. */
static enum fit awaited_continue(struct draft *draft, const struct text_line *line)
{
    struct parts parts;
    if (has_form(line, FORM_HEADER)) {
        opening_take_header(draft, line);
    } else if (has_form(line, FORM_FRAME)) {
        opening_take_frame(draft, line);
    } else if (draft->layout == LAYOUT_PYTEST && *line->body) {
        draft_add(draft, STATEMENT_EXCEPTION, line);
        draft->stage = STAGE_FRAMES;
        return grammar_continue(draft, line);
    } else if (exception_line_read(line->body, draft->count > 0, &parts)) {
        draft_add(draft, STATEMENT_EXCEPTION, line);
        opening_name_exception(draft, &parts, line);
    } else if (*line->body) {
        return stray(draft, STRAYS_ELSEWHERE);
    }
    return FIT_TAKEN;
}

static bool is_of_another_record(const struct draft *draft, const struct text_line *line)
{
    return (line->loggers & ~draft->loggers) ||
           (line->level && (line->level != draft->level || line->origin != draft->origin));
}

/* A paste may have lost its indentation, and then a word of code looks like an exception's name. */
static bool exception_take(struct draft *draft, const struct text_line *line)
{
    bool follows_frames = !draft->strays && draft_current(draft)->frames.count;
    bool any_name = line->flagged || (follows_frames && !is_of_another_record(draft, line) &&
                                      !(draft->wants_source && !strchr(line->body, ':')));
    struct parts parts;
    if (!exception_line_read(line->body, any_name, &parts)) {
        if (!line->flagged)
            return false;
        parts = (struct parts){.type = span_of("AssertionError"), .message = span_of(line->body)};
    }
    opening_name_exception(draft, &parts, line);
    return true;
}

static bool quoting_take(struct draft *draft, const struct text_line *line)
{
    struct parts parts;
    if (!exception_line_read(line->body, false, &parts))
        return false;
    parts.message.length = line->parts.message.length - (size_t)(parts.message.start - line->body);
    opening_name_exception(draft, &parts, line);
    await(draft, true);
    opening_take_header(draft, line);
    return true;
}

static enum fit frames_continue(struct draft *draft, const struct text_line *line)
{
    if (has_form(line, FORM_TEST) || has_form(line, FORM_DUMP) || has_form(line, FORM_DEATH))
        return FIT_ENDS;
    /* An exception's message may start with the traceback of another. */
    if (has_form(line, FORM_HEADER) && line->parts.message.length && quoting_take(draft, line))
        return FIT_TAKEN;
    /* Ranks that fail together mix their tracebacks, so a second header starts nothing new. */
    if (has_form(line, FORM_HEADER))
        return draft->headed && !draft->strays ? FIT_TAKEN : FIT_ENDS;
    if (frames_take_detail(draft, line) || !*line->body || exception_take(draft, line))
        return FIT_TAKEN;
    if (draft->wants_source && !line->form && !line->known && !is_of_another_record(draft, line)) {
        draft_add_source(draft, line->body);
        return FIT_TAKEN;
    }
    return stray(draft, draft->headed ? STRAYS_IN_TRACEBACK : STRAYS_ELSEWHERE);
}

/* Whether the message so far leads up to something, as "... with the following error:" does. */
static bool message_is_open(const struct draft *draft)
{
    const char *message = buffer_text(&draft->message);
    return text_ends(message, ":") || text_ends(message, "\"\"\"");
}

/* The library keeps a quoted traceback without the lines that opened the quotation. */
static bool closes_nest(const struct draft *draft, const struct text_line *line)
{
    bool nested = draft->at + 1 < draft->count;
    if (text_equal(line->body, "\"\"\""))
        return nested || (draft_current(draft)->frames.count && !message_is_open(draft) &&
                          *buffer_text(&draft->message));
    return nested && shape_fits("+--------", line->body);
}

static bool chain_continue(struct draft *draft, const struct text_line *line)
{
    if (has_form(line, FORM_CAUSE) || has_form(line, FORM_CONTEXT)) {
        /* A traceback that is quoted in a message ends with a line break of its own. */
        if (draft->blanks > 1)
            draft_leave_nest(draft);
        await(draft, false);
        draft->raised_from = has_form(line, FORM_CAUSE);
    } else if (shape_fits("+-+-%* 1 -", line->body)) {
        await(draft, true);
    } else if (closes_nest(draft, line)) {
        draft_leave_nest(draft);
        draft->stage = STAGE_MEMBERS;
    } else {
        return false;
    }
    return true;
}

static bool nest_open(struct draft *draft, const struct text_line *line)
{
    struct span lead = line->parts.message;
    bool quoted =
        has_form(line, FORM_HEADER) &&
        (message_is_open(draft) || (lead.length && (shape_fits("Original ", lead.start) ||
                                                    shape_fits("traceback : ", lead.start))));
    /* Ray quotes the frames of its task without their header. */
    bool bare = has_form(line, FORM_FRAME) && text_has(draft->message.bytes, "ray::");
    if (!quoted && !bare)
        return false;
    await(draft, true);
    awaited_continue(draft, line);
    return true;
}

static bool ends_message(const struct draft *draft, const struct text_line *line)
{
    if (draft->message_lines >= MOST_MESSAGE_LINES || is_of_another_record(draft, line) ||
        line->progress || (line->known && line->known->role == ROLE_NOISE))
        return true;
    if (has_form(line, FORM_EXCEPTION))
        return !message_is_open(draft);
    if (line->form)
        return !has_form(line, FORM_ERROR);
    for (size_t i = 0; i < COUNT(closings); i++)
        if (shape_fits(closings[i], line->body))
            return true;
    /* A warning is followed by the line of code that gave it. */
    return draft->passing && text_ends(draft_current(draft)->type, "Warning") &&
           line->indent == draft->indent + 2;
}

static enum fit message_continue(struct draft *draft, const struct text_line *line)
{
    if (!*line->body) {
        draft->blanks++;
        return line->progress ? FIT_ENDS : FIT_TAKEN;
    }
    if (chain_continue(draft, line) || nest_open(draft, line))
        return FIT_TAKEN;
    /* pytest names the place of a frame after its code and its exception. */
    if (draft->layout == LAYOUT_PYTEST && !line->flagged)
        return frames_take_frame(draft, line->body) ? FIT_TAKEN : FIT_ENDS;
    if (ends_message(draft, line))
        return FIT_ENDS;
    bool is_rule = !line->body[strspn(line->body, "=-")];
    if (!is_rule && !shape_fits("frame #%d: ", line->body))
        draft_extend_message(draft, line);
    return FIT_TAKEN;
}

static enum fit members_continue(struct draft *draft, const struct text_line *line)
{
    bool in_group = line->boxed || !*line->body || shape_fits("+-", line->body);
    return in_group || chain_continue(draft, line) ? FIT_TAKEN : FIT_ENDS;
}

static enum fit what_continue(struct draft *draft, const struct text_line *line)
{
    struct parts parts;
    if (!shape_match("%*what():%_%m", line->body, &parts))
        return line->form ? FIT_ENDS : stray(draft, STRAYS_ELSEWHERE);
    draft_start_message(draft, parts.message, line);
    draft->indent = 0;
    return FIT_TAKEN;
}

enum fit grammar_continue(struct draft *draft, const struct text_line *line)
{
    switch (draft->stage) {
    case STAGE_AWAITED:
        return awaited_continue(draft, line);
    case STAGE_FRAMES:
        return frames_continue(draft, line);
    case STAGE_MESSAGE:
        return message_continue(draft, line);
    case STAGE_MEMBERS:
        return members_continue(draft, line);
    case STAGE_WHAT:
        return what_continue(draft, line);
    case STAGE_DUMP:
        return frames_take_dump(draft, line) ? FIT_TAKEN : FIT_ENDS;
    case STAGE_IDLE:
        break;
    }
    return FIT_ENDS;
}
