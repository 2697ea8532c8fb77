#include "report/trace/statements.h"

#include <string.h>
#include <unistd.h>

#include "report/base/text.h"
#include "report/words/reader.h"

/* A message is written at one go, so what comes this much later is no part of it. */
#define PAUSE_NS INT64_C(1000000000)

struct hearing {
    struct listener listener;
    struct reader *reader;
    statement_list *statements;
};

static void statement_keep(void *data, const struct speaker *speaker, struct statement *statement)
{
    (void)speaker;
    *LIST_ADD(*((struct hearing *)data)->statements) = statement;
}

static void said_feed(struct hearing *hearing, const struct said *said)
{
    reader_feed(hearing->reader, said->text, strlen(said->text), said->time);
    if (!text_ends(said->text, "\n"))
        reader_feed(hearing->reader, "\n", 1, said->time);
}

/* The library knows fewer forms than the reader, so the reader is asked first. */
static void unmarked_read(struct hearing *hearing, const struct said *said)
{
    reader_finish(hearing->reader);
    size_t count = hearing->statements->count;
    said_feed(hearing, said);
    reader_finish(hearing->reader);

    char *text = text_slice(said->text, strlen(said->text));
    text[line_clean(text, strlen(text))] = '\0';
    if (hearing->statements->count > count || !*text_trim(text))
        return;
    struct statement *statement = NEW(struct statement);
    *statement = (struct statement){
        .kind = STATEMENT_MESSAGE,
        .message = text_trim(text),
        .other_pid = NOT_KNOWN,
        .other_rank = NOT_KNOWN,
        .unmarked = true,
        .time = said->time,
        .line = 1,
    };
    *LIST_ADD(*hearing->statements) = statement;
}

static void stream_read(struct hearing *hearing, const struct process *process, bool output)
{
    const struct said *previous = NULL;
    EACH (said, process->said) {
        if (!said->text || (said->descriptor == STDOUT_FILENO) != output)
            continue;
        if (previous && said->time - PAUSE_NS > previous->time)
            reader_pause(hearing->reader);
        previous = said;
        if (said->unmarked)
            unmarked_read(hearing, said);
        else
            said_feed(hearing, said);
    }
    reader_finish(hearing->reader);
}

void trace_read_statements(struct trace *trace)
{
    struct hearing hearing = {.listener = {.take = statement_keep, .data = &hearing}};
    EACH (each, trace->processes) {
        struct process *process = *each;
        /* A redacted trace has the statements already, and no text. */
        if (!process->said.count || process->statements.count)
            continue;
        if (!hearing.reader)
            hearing.reader = reader_new(&hearing.listener);
        hearing.statements = &process->statements;
        stream_read(&hearing, process, true);
        stream_read(&hearing, process, false);
        statements_sort(&process->statements);
    }
}
