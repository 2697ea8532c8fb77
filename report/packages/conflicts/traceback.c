#include "report/packages/conflicts/traceback.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/text.h"

/* Of a recursion, the end tells all. */
enum { MOST_FRAMES = 300 };

/* An exception that was caught shows its frames only from the one that caught it. */
static void outer_frames_add(struct traceback *traceback, const struct traceback *outer,
                             const struct code_frame *first)
{
    size_t shared = 0;
    for (size_t i = 0; i < outer->frames.count; i++) {
        const struct code_frame *frame = outer->frames.items[i].frame;
        if (text_equal(frame->file, first->file) && text_equal(frame->function, first->function))
            shared = i;
    }
    for (size_t i = 0; i < shared; i++)
        *LIST_ADD(traceback->frames) = outer->frames.items[i];
}

bool traceback_read(struct traceback *traceback, const struct inquiry *inquiry,
                    const struct statement *statement, const struct traceback *outer)
{
    *traceback =
        (struct traceback){inquiry, statement, .complaint = complaint_read(statement->message)};
    const frame_list *frames = &statement->frames;
    if (outer && frames->count)
        outer_frames_add(traceback, outer, frames->items);
    size_t inherited = traceback->frames.count;
    for (size_t i = frames->count > MOST_FRAMES ? frames->count - MOST_FRAMES : 0;
         i < frames->count; i++) {
        const struct code_frame *frame = &frames->items[i];
        struct party party = party_of_file(inquiry, frame->file);
        bool generated = i && text_equal(frame->file, "<string>");
        if (party.kind && !generated &&
            !(party.kind == PARTY_PYTHON && text_has(frame->file, "importlib")))
            *LIST_ADD(traceback->frames) = (struct owned_frame){frame, party};
    }
    return traceback->frames.count > inherited;
}

bool traceback_is_of_type(const struct traceback *traceback, const char *types)
{
    return text_has_word(types, traceback->statement->type);
}

bool statement_is_of_load(const struct statement *statement)
{
    return text_has(statement->message, ".so:") || text_has(statement->message, ".so.");
}

const struct owned_frame *traceback_last(const struct traceback *traceback)
{
    return &traceback->frames.items[traceback->frames.count - 1];
}

const struct owned_frame *traceback_asker(const struct traceback *traceback)
{
    const struct owned_frame *frame = traceback_last(traceback);
    while (frame > traceback->frames.items && text_has(frame->frame->function, "getattr"))
        frame--;
    return frame;
}

const struct owned_frame *traceback_last_outside(const struct traceback *traceback,
                                                 const struct party *party)
{
    for (size_t i = traceback->frames.count; i-- > 0;) {
        const struct owned_frame *frame = &traceback->frames.items[i];
        if (frame->party.kind != PARTY_PYTHON && !parties_equal(&frame->party, party))
            return frame;
    }
    return NULL;
}

/* The place of a syntax error has no function. */
bool frame_is_import(const struct owned_frame *frame)
{
    return text_equal(text_or(frame->frame->function, "<module>"), "<module>");
}

/* A package that is run with -m, or a launcher, has such a frame too, but nothing imported it. */
bool traceback_is_in_import(const struct traceback *traceback)
{
    bool imported = false, started = false;
    EACH (frame, traceback->frames) {
        if (frame->party.kind == PARTY_USER)
            imported = false;
        else if (frame->party.kind == PARTY_PACKAGE && frame_is_import(frame))
            imported |= started && !text_ends(frame->frame->file, "/__main__.py");
        started = frame->party.kind != PARTY_PYTHON;
    }
    return imported;
}

const char *frame_file_text(const struct traceback *traceback, const struct owned_frame *frame)
{
    return traceback->inquiry->index ? disk_read(frame->frame->file) : NULL;
}

const char *frame_statement(const struct traceback *traceback, const struct owned_frame *frame)
{
    return text_or(source_statement(frame_file_text(traceback, frame), frame->frame->line),
                   frame->frame->source);
}

struct conflict conflict_at(enum conflict_kind kind, const struct owned_frame *frame,
                            struct party provider, const char *name)
{
    return (struct conflict){
        kind, frame->party, provider, name, .file = frame->frame->file, .line = frame->frame->line};
}
