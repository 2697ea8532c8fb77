#include "report/words/draft.h"

#include <string.h>

#include "report/words/lexicon.h"

enum { BLOCK_OVERHEAD = 48 };

struct statement *draft_current(const struct draft *draft)
{
    return draft->count ? draft->chain[draft->at] : NULL;
}

static const char *copy_counted(struct draft *draft, struct span span, size_t most)
{
    draft->size += (span.length < most ? span.length : most) + BLOCK_OVERHEAD;
    return span_text(span, most);
}

static void message_close(struct draft *draft)
{
    struct statement *statement = draft_current(draft);
    if (statement && !statement->message && draft->message.bytes)
        statement->message = draft->message.bytes;
    else
        memory_free(draft->message.bytes);
    draft->message = (struct buffer){0};
}

static void chain_remove(struct draft *draft, size_t index)
{
    statement_free(draft->chain[index]);
    draft->count--;
    memmove(draft->chain + index, draft->chain + index + 1,
            (draft->count - index) * sizeof *draft->chain);
    if (draft->at >= index && draft->at > 0)
        draft->at--;
}

struct statement *draft_add(struct draft *draft, enum statement_kind kind,
                            const struct text_line *line)
{
    message_close(draft);
    if (draft->count == MOST_CHAINED)
        chain_remove(draft, draft->at == MOST_CHAINED / 2 ? draft->at - 1 : MOST_CHAINED / 2);

    struct statement *statement = NEW(struct statement);
    *statement = (struct statement){
        .kind = kind,
        .other_pid = -1,
        .other_rank = -1,
        .raised_from = draft->raised_from,
        .logged = line->level != LEVEL_NONE,
        .time = line->time,
        .line = line->number,
        .first_line = draft->count ? draft->chain[0]->first_line : line->number,
    };
    if (draft->count && draft->nested) {
        statement->raised_from = draft_current(draft)->raised_from;
        draft_current(draft)->raised_from = true;
    } else if (draft->count) {
        draft->at++;
    }
    memmove(draft->chain + draft->at + 1, draft->chain + draft->at,
            (draft->count++ - draft->at) * sizeof *draft->chain);
    draft->chain[draft->at] = statement;
    draft->nested = draft->raised_from = false;
    draft->passing |= line->level == LEVEL_INFO || line->level == LEVEL_WARNING;
    draft->size += sizeof *statement;
    draft_note_opening(draft, line);
    return statement;
}

void draft_note_opening(struct draft *draft, const struct text_line *line)
{
    draft->indent = line->indent;
    draft->level = line->level;
    draft->loggers = line->loggers;
    draft->origin = line->origin;
    draft->strays = draft->blanks = 0;
    draft->wants_source = false;
}

void draft_add_frame(struct draft *draft, const struct parts *parts)
{
    frame_list *frames = &draft_current(draft)->frames;
    if (frames->count == MOST_FRAMES) {
        struct code_frame *dropped = frames->items + MOST_FRAMES / 4;
        code_frame_free(dropped);
        memmove(dropped, dropped + 1, (--frames->count - MOST_FRAMES / 4) * sizeof *dropped);
    }
    int64_t number = span_number(parts->number);
    *LIST_ADD(*frames) = (struct code_frame){
        .file = copy_counted(draft, parts->file, LONGEST_NAME),
        .function = copy_counted(draft, parts->function, LONGEST_NAME),
        .line = number < 0 ? 0 : number,
    };
    draft->size += 2 * sizeof *frames->items;
    draft->wants_source = true;
    draft->strays = 0;
}

void draft_add_source(struct draft *draft, const char *source)
{
    frame_list *frames = &draft_current(draft)->frames;
    if (draft->wants_source && frames->count)
        frames->items[frames->count - 1].source =
            copy_counted(draft, span_of(source), LONGEST_NAME);
    draft->wants_source = false;
}

void draft_drop_frames(struct draft *draft)
{
    frame_list *frames = &draft_current(draft)->frames;
    EACH (frame, *frames)
        code_frame_free(frame);
    frames->count = 0;
}

/* A full message still takes a line that tells more than all before it. */
static void message_add(struct draft *draft, struct span text, size_t indent,
                        const struct text_line *line)
{
    struct statement *statement = draft_current(draft);
    bool tells_more = message_tells_more(line->known, statement->known);
    if (tells_more) {
        memory_free((void *)statement->known_text);
        statement->known = line->known;
        statement->known_text =
            copy_counted(draft, text.length ? text : span_of(line->body), LONGEST_MESSAGE_LINE);
    }
    size_t room = tells_more ? 2 * LONGEST_MESSAGE : LONGEST_MESSAGE;
    if (draft->message.length + indent +
            (text.length < LONGEST_MESSAGE_LINE ? text.length : LONGEST_MESSAGE_LINE) >
        room)
        return;
    if (draft->message.length)
        buffer_format(&draft->message, "%s%*s", draft->blanks ? "\n\n" : "\n", (int)indent, "");
    const char *copy = copy_counted(draft, text, LONGEST_MESSAGE_LINE);
    buffer_add(&draft->message, text_or(copy, ""));
    memory_free((void *)copy);
}

void draft_start_message(struct draft *draft, struct span text, const struct text_line *line)
{
    struct statement *statement = draft_current(draft);
    statement->line = line->number;
    statement->time = line->time;
    draft->stage = STAGE_MESSAGE;
    draft->message_lines = 1;
    draft_note_opening(draft, line);
    message_add(draft, text, 0, line);
}

void draft_extend_message(struct draft *draft, const struct text_line *line)
{
    size_t indent = line->indent > draft->indent ? line->indent - draft->indent : 0;
    message_add(draft, span_of(line->body), indent, line);
    draft->message_lines++;
    draft->blanks = 0;
}

void draft_leave_nest(struct draft *draft)
{
    message_close(draft);
    draft->at = draft->count ? draft->count - 1 : 0;
}

/* Frames that no exception followed say nothing, and multiprocessing's RemoteTraceback only carries
 * the text of another. */
static bool is_empty(const struct statement *statement, size_t index)
{
    if (statement->kind != STATEMENT_EXCEPTION)
        return false;
    return !statement->type || (index > 0 && text_ends(statement->type, "RemoteTraceback"));
}

static void cut_off_mark(struct draft *draft)
{
    struct statement *only = draft->count == 1 ? draft->chain[0] : NULL;
    if (!only || !is_empty(only, 0) || !draft->headed || draft->layout == LAYOUT_PYTEST)
        return;
    only->kind = STATEMENT_MESSAGE;
    only->message = text_copy("a traceback that breaks off before its exception");
}

struct statement *draft_finish(struct draft *draft)
{
    message_close(draft);
    cut_off_mark(draft);
    struct statement *outer = NULL;
    for (size_t i = 0; i < draft->count; i++) {
        struct statement *statement = draft->chain[i];
        if (is_empty(statement, i)) {
            statement_free(statement);
            continue;
        }
        if (!statement->message)
            statement->message = text_copy("");
        statement->inner = outer;
        statement->raised_from &= outer != NULL;
        statement->passing = draft->passing && !statement->last;
        outer = statement;
    }
    memory_free((void *)draft->lead);
    memory_free(draft->wrapped.bytes);
    *draft = (struct draft){0};
    return outer;
}
