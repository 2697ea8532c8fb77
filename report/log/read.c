#include "report/log/read.h"

#include <string.h>

#include "report/log/harvest.h"
#include "report/log/input.h"
#include "report/log/told.h"
#include "tracer/words/secrets.h"

/* A log is flooded with errors where one chunk has more than this many. */
enum { FLOOD = 8 };

struct reading {
    struct listener listener;
    struct trace *trace;
    struct reader *reader;
    struct harvest harvest;
    size_t in_chunk; /* the statements that the last chunk gave */
    struct telling telling;
    struct map processes; /* by their file and speaker */

    size_t file;
    /* Of that file's lines up to `counted`, this many are neither a part of a statement nor of a
     * description of the machine. Of those after it, `described` are. */
    int64_t counted, ordinary, described;
};

static void ordinary_count(struct reading *reading, int64_t until)
{
    int64_t lines = until - reading->counted - reading->described;
    reading->ordinary += lines > 0 ? lines : 0;
    reading->described = 0;
}

/* Nothing marks the end of a message, so only one that the table knows is trusted to be long. */
static int64_t last_line_of(const struct statement *statement)
{
    int64_t last = statement->line;
    for (const struct statement *inner = statement->inner; inner; inner = inner->inner)
        last = inner->line > last ? inner->line : last;
    if (statement->kind == STATEMENT_SIGNAL)
        return last + (int64_t)statement->frames.count;
    for (const char *at = statement->message; statement->known && (at = strchr(at, '\n')); at++)
        last++;
    return last;
}

static void statement_take(void *data, const struct speaker *speaker, struct statement *statement)
{
    struct reading *reading = data;
    reading->in_chunk++;
    bool is_noise = statement->known && statement->known->role == ROLE_NOISE;
    if (statement->kind == STATEMENT_MESSAGE && is_noise) {
        statement_free(statement);
        return;
    }
    if (!statement->passing) {
        ordinary_count(reading, statement->first_line - 1);
        int64_t last = last_line_of(statement);
        reading->counted = last > reading->counted ? last : reading->counted;
    }
    int64_t since = statement->passing ? statement->first_line - 1 - reading->counted : 0;
    harvest_add(&reading->harvest, (struct entry){statement, speaker, reading->file,
                                                  .ordinary = reading->ordinary + since});
}

static void line_watch(void *data, const struct text_line *line)
{
    struct reading *reading = data;
    reading->described += told_take(&reading->telling, line) || !*line->body;
    if (line->number >= MOST_LINES_TOLD)
        reading->listener.watch = NULL;
}

/* Most of a flood in the middle of a log would be dropped anyway. */
static void chunk_take(void *data, const char *bytes, size_t length, bool near_end)
{
    struct reading *reading = data;
    reading->listener.hurried = !near_end && reading->harvest.dropped && reading->in_chunk > FLOOD;
    reading->in_chunk = 0;
    reader_feed(reading->reader, bytes, length, 0);
}

static bool file_read(struct reading *reading, const char *path, struct failure *failure)
{
    struct log_file *file = &reading->trace->log->files.items[reading->file];
    reading->listener.watch = line_watch;
    reading->counted = reading->ordinary = reading->described = 0;
    if (!log_input_feed(path, (struct log_sink){chunk_take, reading}, &file->cut_short, failure))
        return false;
    file->lines = reader_finish(reading->reader);
    ordinary_count(reading, file->lines);
    EACH (entry, reading->harvest.entries)
        if (entry->file == reading->file && entry->ordinary < reading->ordinary)
            entry->statement->lines_after = reading->ordinary - entry->ordinary;
    return true;
}

static struct process *process_of(struct reading *reading, size_t file, struct speaker speaker)
{
    static const struct environment unknown;
    struct map_entry *entry =
        map_put(&reading->processes, text_format("%zu %s", file, speaker.name));
    if (!entry->value) {
        struct process *process = entry->value = *LIST_ADD(reading->trace->processes) =
            NEW(struct process);
        *process = (struct process){
            .environment = &unknown,
            .pid = speaker.pid < 0 ? 0 : speaker.pid,
            .uid = NOT_KNOWN,
            .rank = speaker.rank,
            .heard = true,
            .log_file = &reading->trace->log->files.items[file],
            .speaker = *speaker.name ? speaker.name : NULL,
        };
    }
    return entry->value;
}

/* A launcher's report of a death goes to the rank that died. */
static struct speaker subject_of(const struct entry *entry)
{
    const struct statement *statement = entry->statement;
    if (statement->other_rank == NOT_KNOWN)
        return *entry->speaker;
    return (struct speaker){text_format("%d", statement->other_rank), statement->other_rank,
                            statement->other_pid};
}

/* Logs have no common clock, but those of one job end together. */
static int compare_entries(const void *a, const void *b)
{
    const struct entry *x = a, *y = b;
    if (x->statement->lines_after != y->statement->lines_after)
        return x->statement->lines_after < y->statement->lines_after ? 1 : -1;
    if (x->file != y->file)
        return x->file > y->file ? 1 : -1;
    return (x->statement->line > y->statement->line) - (x->statement->line < y->statement->line);
}

static const char *secrets_drop(const char *text, void *secrets)
{
    char *own = (char *)text;
    own[secrets_remove(secrets, own, strlen(own))] = '\0';
    return own;
}

static void statements_deal(struct reading *reading)
{
    struct secrets *secrets = NEW(struct secrets);
    int64_t time = 0;
    LIST_SORT(reading->harvest.entries, compare_entries);
    EACH (entry, reading->harvest.entries) {
        struct process *process = process_of(reading, entry->file, subject_of(entry));
        statement_rewrite(entry->statement, secrets_drop, secrets);
        entry->statement->time = time += 1000;
        *LIST_ADD(process->statements) = entry->statement;
        process->latest = time;
    }
}

bool log_read(struct trace *trace, const text_list *paths, struct failure *failure)
{
    struct log *log = NEW(struct log);
    *trace = (struct trace){.log = log};
    struct reading reading = {
        {statement_take, .data = &reading}, trace, .telling = {.facts = &log->told}};
    EACH (path, *paths)
        *LIST_ADD(log->files) =
            (struct log_file){text_equal(*path, "-") ? STANDARD_INPUT : *path, .log = log};

    reading.reader = reader_new(&reading.listener);
    for (; reading.file < paths->count; reading.file++) {
        if (!file_read(&reading, paths->items[reading.file], failure))
            return false;
        process_of(&reading, reading.file, (struct speaker){"", NOT_KNOWN, NOT_KNOWN});
    }
    statements_deal(&reading);
    told_complete(&log->told);
    log->dropped = reading.harvest.dropped;
    return true;
}
