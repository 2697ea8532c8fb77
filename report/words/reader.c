#include "report/words/reader.h"

#include <ctype.h>
#include <string.h>

#include "report/base/map.h"
#include "report/words/grammar.h"
#include "report/words/lexicon.h"
#include "report/words/opening.h"

/* A speaker that is silent while each of the others says this many lines has finished. */
enum { PATIENCE = 64 };

struct voice {
    struct speaker speaker;
    struct draft draft;
    int64_t last_heard; /* in `pieces` */
    bool listed;        /* among `speaking` */
};

struct reader {
    const struct listener *listener;
    struct lexicon *lexicon;
    struct prefix_index *prefixes;
    struct voice plain;
    struct map voices;
    LIST(struct voice *) speaking; /* those that may have a draft */
    size_t open_drafts, drafted;
    int64_t lines, time;
    int64_t pieces, next_sweep; /* a carriage return ends a piece, and not a line */
    bool mid_line;
    bool has_controls; /* what is being fed may need cleaning */
    size_t length;
    char text[LONGEST_LINE + 2];
};

struct reader *reader_new(const struct listener *listener)
{
    struct reader *reader = NEW(struct reader);
    reader->listener = listener;
    reader->lexicon = lexicon_new();
    reader->prefixes = prefix_index_new();
    reader->plain.speaker = (struct speaker){"", -1, -1};
    return reader;
}

static struct voice *voice_of(struct reader *reader, const struct text_line *line, bool add)
{
    if (!*line->speaker)
        return &reader->plain;
    struct voice *voice = map_get(&reader->voices, line->speaker);
    if (voice || !add)
        return voice;
    if (reader->voices.count == MOST_SPEAKERS)
        return &reader->plain;
    struct map_entry *entry = map_put(&reader->voices, line->speaker);
    entry->value = voice = NEW(struct voice);
    voice->speaker = (struct speaker){entry->key, line->rank, line->pid};
    return voice;
}

static void draft_hand_on(struct reader *reader, const struct voice *voice, struct draft *draft)
{
    struct statement *statement = draft_finish(draft);
    if (statement)
        reader->listener->take(reader->listener->data, &voice->speaker, statement);
}

static void voice_finish(struct reader *reader, struct voice *voice)
{
    if (voice->draft.stage == STAGE_IDLE)
        return;
    reader->open_drafts--;
    reader->drafted -= voice->draft.size;
    draft_hand_on(reader, voice, &voice->draft);
}

/* Finishes the drafts of those who were last heard before `moment`. */
static void voices_sweep(struct reader *reader, int64_t moment)
{
    size_t kept = 0;
    EACH (each, reader->speaking) {
        if ((*each)->last_heard < moment)
            voice_finish(reader, *each);
        (*each)->listed = (*each)->draft.stage != STAGE_IDLE;
        if ((*each)->listed)
            reader->speaking.items[kept++] = *each;
    }
    reader->speaking.count = kept;
}

/* A launcher that no table knows is recognised by what it put before a traceback's header. */
static void lead_skip(const struct reader *reader, const char *lead, struct text_line *line)
{
    const char *text = line->body;
    while (*lead &&
           (*lead == *text || (isdigit((unsigned char)*lead) && isdigit((unsigned char)*text)))) {
        bool number = isdigit((unsigned char)*lead);
        lead += number ? strspn(lead, "0123456789") : 1;
        text += number ? strspn(text, "0123456789") : 1;
    }
    if (lead[*text ? 0 : strspn(lead, " \t")])
        return;
    line->indent = strspn(text, " \t");
    line->body = text + line->indent;
    lexicon_classify(reader->lexicon, line);
}

static enum fit voice_continue(struct reader *reader, struct voice *voice, struct text_line *line)
{
    struct draft *draft = &voice->draft;
    if (draft->lead)
        lead_skip(reader, draft->lead, line);
    size_t size = draft->size;
    enum fit fit = grammar_continue(draft, line);
    reader->drafted += draft->size - size;
    voice->last_heard = reader->pieces;
    if (fit == FIT_ENDS)
        voice_finish(reader, voice);
    return fit;
}

static void voice_open(struct reader *reader, const struct text_line *line)
{
    struct draft draft = {0};
    opening_take(&draft, line);
    if (draft.stage == STAGE_IDLE && !draft.count)
        return;
    struct voice *voice = voice_of(reader, line, true);
    if (draft.stage == STAGE_IDLE || voice->draft.stage != STAGE_IDLE) {
        draft_hand_on(reader, voice, &draft);
        return;
    }
    voice->draft = draft;
    voice->last_heard = reader->pieces;
    reader->open_drafts++;
    reader->drafted += draft.size;
    if (!voice->listed)
        *LIST_ADD(reader->speaking) = voice;
    voice->listed = true;
}

static void line_read(struct reader *reader)
{
    struct text_line line = {.number = reader->lines + 1, .time = reader->time};
    line_take_apart(&line, reader->text, reader->prefixes);
    lexicon_classify(reader->lexicon, &line);
    if (reader->listener->watch)
        reader->listener->watch(reader->listener->data, &line);

    struct voice *voice = voice_of(reader, &line, reader->voices.count == MOST_SPEAKERS);
    if (voice && voice->draft.stage != STAGE_IDLE &&
        voice_continue(reader, voice, &line) == FIT_TAKEN)
        return;
    if (line.form || line.known || line.level >= LEVEL_ERROR)
        voice_open(reader, &line);
}

static bool is_wanted(struct reader *reader, const char *text, size_t length)
{
    const struct listener *listener = reader->listener;
    enum promise promise = lexicon_scan(reader->lexicon, text, length);
    return listener->hurried ? promise == PROMISE_ERROR
                             : promise || reader->open_drafts || listener->watch;
}

static void piece_read(struct reader *reader)
{
    size_t length = reader->length;
    reader->length = 0;
    reader->text[length] = '\0';
    if (reader->has_controls && line_may_need_cleaning(reader->text, length))
        reader->text[length = line_clean(reader->text, length)] = '\0';
    if (is_wanted(reader, reader->text, length))
        line_read(reader);

    if (reader->drafted > MOST_DRAFTED || (reader->listener->hurried && reader->open_drafts))
        voices_sweep(reader, INT64_MAX);
    if (++reader->pieces >= reader->next_sweep) {
        int64_t patience = PATIENCE * ((int64_t)reader->voices.count + 4);
        voices_sweep(reader, reader->pieces - patience);
        reader->next_sweep = reader->pieces + patience;
    }
}

/* For a text without line feeds. A progress bar draws itself anew after a carriage return. */
static void pieces_add(struct reader *reader, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        size_t room = LONGEST_LINE - reader->length, left = (size_t)(end - text);
        const char *found = memchr(text, '\r', left < room ? left : room);
        size_t taken = found ? (size_t)(found - text) : left < room ? left : room;
        memcpy(reader->text + reader->length, text, taken);
        reader->length += taken;
        text += taken + (found != NULL);
        if (reader->length && (found || reader->length == LONGEST_LINE)) {
            piece_read(reader);
            reader->mid_line = true;
        }
    }
}

static void line_end(struct reader *reader)
{
    if (reader->length || !reader->mid_line)
        piece_read(reader);
    reader->mid_line = false;
    reader->lines++;
}

void reader_feed(struct reader *reader, const char *text, size_t length, int64_t time)
{
    reader->time = time;
    reader->has_controls =
        line_may_need_cleaning(text, length) || (reader->has_controls && reader->length);
    const char *end = text + length;
    for (const char *found; (found = memchr(text, '\n', (size_t)(end - text))); text = found + 1) {
        /* Most lines of a long log are passed over where they lie. */
        if (!reader->length && !reader->mid_line && !reader->has_controls && !reader->open_drafts &&
            !is_wanted(reader, text, (size_t)(found - text))) {
            reader->lines++;
            continue;
        }
        pieces_add(reader, text, (size_t)(found - text));
        line_end(reader);
    }
    pieces_add(reader, text, (size_t)(end - text));
}

void reader_pause(struct reader *reader)
{
    EACH (each, reader->speaking)
        if ((*each)->draft.stage == STAGE_MESSAGE)
            voice_finish(reader, *each);
}

int64_t reader_finish(struct reader *reader)
{
    if (reader->length || reader->mid_line)
        line_end(reader);
    voices_sweep(reader, INT64_MAX);
    int64_t lines = reader->lines;
    reader->lines = 0;
    return lines;
}

static void statement_collect(void *list, const struct speaker *speaker,
                              struct statement *statement)
{
    (void)speaker;
    *LIST_ADD(*(statement_list *)list) = statement;
}

statement_list statements_read(const char *text)
{
    statement_list statements = {0};
    struct listener listener = {.take = statement_collect, .data = &statements};
    struct reader *reader = reader_new(&listener);
    reader_feed(reader, text, strlen(text), 0);
    reader_finish(reader);
    statements_sort(&statements);
    return statements;
}
