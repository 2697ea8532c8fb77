/* Reads any bytes as a program's output: whole, and in pieces, which must give the same. */
#include <assert.h>
#include <string.h>

#include "report/log/told.h"
#include "report/words/draft.h"
#include "report/words/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct tally {
    size_t statements, bytes;
    struct telling telling;
};

static void statement_check(void *data, const struct speaker *speaker, struct statement *statement)
{
    struct tally *tally = data;
    size_t chained = 0;
    for (const struct statement *link = statement; link; link = link->inner) {
        assert(++chained <= MOST_CHAINED && link->frames.count <= MOST_FRAMES);
        assert(strlen(link->message) <= 2 * LONGEST_MESSAGE + 2);
        assert((link->kind == STATEMENT_MESSAGE) == !link->type);
        assert(!link->known == !link->known_text && link->line >= link->first_line);
        EACH (frame, link->frames)
            assert(strlen(frame->file) <= LONGEST_NAME);
    }
    assert(strlen(speaker->name) <= LONGEST_SPEAKER);
    tally->statements++;
    tally->bytes += statement_size(statement);
    statement_free(statement);
}

static void line_watch(void *data, const struct text_line *line)
{
    told_take(&((struct tally *)data)->telling, line);
}

static struct tally tally_of(const char *text, size_t size, size_t step)
{
    struct tally tally = {.telling = {.facts = NEW(struct facts)}};
    struct listener listener = {statement_check, line_watch, .data = &tally};
    struct reader *reader = reader_new(&listener);
    for (size_t at = 0; at < size; at += step)
        reader_feed(reader, text + at, size - at < step ? size - at : step, 0);
    reader_finish(reader);
    return tally;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tally whole = tally_of((const char *)data, size, size);
    struct tally pieces = tally_of((const char *)data, size, 7);
    assert(whole.statements == pieces.statements && whole.bytes == pieces.bytes);
    memory_release_all();
    return 0;
}
