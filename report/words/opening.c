#include "report/words/opening.h"

#include <string.h>

#include "report/words/forms.h"
#include "report/words/frames.h"
#include "report/words/signals.h"

enum { LONGEST_LEAD = 200 };

void opening_take_header(struct draft *draft, const struct text_line *line)
{
    struct span lead = line->parts.message;
    const char *rest = lead.start + lead.length + strlen("Traceback (most recent call last)");
    draft_add(draft, STATEMENT_EXCEPTION, line);
    draft->stage = STAGE_FRAMES;
    draft->headed = true;
    draft->layout = text_has(rest, "─") ? LAYOUT_RICH : *rest ? LAYOUT_PYTHON : LAYOUT_IPYTHON;
    if (text_starts(lead.start, "+ Exception Group"))
        draft->indent = 0;
    else if (draft->count == 1 && !draft->lead && draft->layout == LAYOUT_PYTHON && lead.length &&
             lead.length <= LONGEST_LEAD)
        draft->lead = span_text(lead, LONGEST_LEAD);
    /* NumPy leaves out the line break after the header. */
    frames_take_frame(draft, rest + strspn(rest, ": "));
}

void opening_take_frame(struct draft *draft, const struct text_line *line)
{
    draft_add(draft, STATEMENT_EXCEPTION, line);
    draft->stage = STAGE_FRAMES;
    draft->layout = LAYOUT_PYTHON;
    draft->indent -= draft->indent < 2 ? draft->indent : 2;
    frames_take_frame(draft, line->body);
}

void opening_name_exception(struct draft *draft, const struct parts *parts,
                            const struct text_line *line)
{
    /* Two ranks that write at once can each get the type out before either writes the rest. */
    struct span type = parts->type;
    size_t half = type.length / 2;
    if (type.length % 2 == 0 && memcmp(type.start, type.start + half, half) == 0)
        type.length = half;
    draft_current(draft)->type = span_text(type, LONGEST_NAME);
    draft_start_message(draft, parts->message, line);
}

/* A statement of the whole line, at the place in the code that the line may name. */
static struct statement *whole_line_take(struct draft *draft, enum statement_kind kind,
                                         const struct text_line *line)
{
    struct statement *statement = draft_add(draft, kind, line);
    statement->formal = line->form != NULL;
    if (line->form && line->parts.file.start)
        draft_add_frame(draft, &line->parts);
    draft_start_message(draft, span_of(line->body), line);
    draft->stage = STAGE_IDLE;
    return statement;
}

static void signal_take(struct draft *draft, const struct text_line *line)
{
    const struct parts *parts = &line->parts;
    struct statement *statement = whole_line_take(draft, STATEMENT_SIGNAL, line);
    statement->signal = signal_read(text_or(parts->signal.start, line->body));
    statement->type = text_copy(signal_name(statement->signal));
    statement->of_another = line->form->kind == FORM_DEATH;
    statement->other_pid = (int)span_number(parts->pid);
    statement->other_rank = (int)span_number(parts->rank);
    statement->last = true;
    /* To name the signal is more than to say that something failed. */
    if (statement->known && statement->known->role == ROLE_WRAPPER) {
        memory_free((void *)statement->known_text);
        statement->known = NULL;
        statement->known_text = NULL;
    }
    if (line->form->kind == FORM_DUMP)
        draft->stage = STAGE_DUMP;
}

static void warning_take(struct draft *draft, const struct text_line *line)
{
    struct parts parts = line->parts;
    parts.type = (struct span){parts.function.start, parts.function.length + strlen("Warning")};
    parts.function = (struct span){0};
    draft_add(draft, STATEMENT_EXCEPTION, line);
    draft_add_frame(draft, &parts);
    opening_name_exception(draft, &parts, line);
    draft->passing = true;
    /* Nothing marks the end of a warning, so only one that has said nothing yet is read on. */
    if (parts.message.length)
        draft->stage = STAGE_IDLE;
}

/* C++ and Rust give the message on the same line or on the next. */
static void native_exception_take(struct draft *draft, const struct text_line *line)
{
    struct parts parts = line->parts;
    bool is_panic = line->form->kind == FORM_PANIC;
    parts.type = is_panic ? span_of("panic") : parts.function;
    draft_add(draft, STATEMENT_EXCEPTION, line)->last = !is_panic;
    if (is_panic)
        draft_add_frame(draft, &parts);
    opening_name_exception(draft, &parts, line);
    if (!is_panic && !parts.message.start)
        draft->stage = STAGE_WHAT;
}

static void plain_line_take(struct draft *draft, const struct text_line *line)
{
    if (!*line->body || (!line->known && line->level < LEVEL_ERROR))
        return;
    whole_line_take(draft, STATEMENT_MESSAGE, line)->last = line->level == LEVEL_FATAL;
    draft->passing |= text_has(line->body, "NCCL INFO");
}

void opening_take(struct draft *draft, const struct text_line *line)
{
    switch (line->form ? line->form->kind : FORM_BREAK) {
    case FORM_HEADER:
        opening_take_header(draft, line);
        break;
    case FORM_TEST:
    case FORM_TEST_FRAME:
        draft_add(draft, STATEMENT_EXCEPTION, line);
        draft->stage = STAGE_FRAMES;
        draft->layout = LAYOUT_PYTEST;
        frames_take_frame(draft, line->body);
        break;
    case FORM_FRAME:
        opening_take_frame(draft, line);
        break;
    case FORM_IGNORED:
        draft->stage = STAGE_AWAITED;
        draft->passing = true;
        break;
    case FORM_WARNING:
        warning_take(draft, line);
        break;
    case FORM_DUMP:
    case FORM_SIGNAL:
    case FORM_DEATH:
        signal_take(draft, line);
        break;
    case FORM_TERMINATE:
    case FORM_PANIC:
        native_exception_take(draft, line);
        break;
    case FORM_EXCEPTION:
        draft_add(draft, STATEMENT_EXCEPTION, line);
        opening_name_exception(draft, &line->parts, line);
        break;
    case FORM_LAST:
    case FORM_LAUNCHER:
    case FORM_ERROR:
        whole_line_take(draft, STATEMENT_MESSAGE, line)->last =
            line->form->kind == FORM_LAST || line->level == LEVEL_FATAL;
        break;
    case FORM_CAUSE:
    case FORM_CONTEXT:
    case FORM_BREAK:
        plain_line_take(draft, line);
    }
}
