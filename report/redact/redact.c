#include "report/redact/redact.h"

#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/packages/metadata.h"
#include "report/redact/prose.h"
#include "report/redact/statements.h"
#include "report/redact/survey.h"
#include "report/trace/json_line.h"
#include "report/trace/link.h"
#include "report/trace/read/read.h"
#include "report/trace/save.h"
#include "report/trace/saved_statements.h"

enum { FIRST_UID = 1000 };

struct redaction {
    struct privacy *privacy;
    struct trace_field events;
    struct map processes;            /* by process_key() */
    const struct process *unwritten; /* the one whose lines these are, until its last words */
    LIST(json_int_t) uids;
    gzFile output;
};

/* Root stays root: it explains why a folder could or could not be written. */
static json_int_t uid_alias(struct redaction *redaction, json_int_t uid)
{
    if (uid <= 0)
        return uid;
    EACH (known, redaction->uids)
        if (*known == uid)
            return FIRST_UID + (known - redaction->uids.items);
    *LIST_ADD(redaction->uids) = uid;
    return FIRST_UID + (json_int_t)redaction->uids.count - 1;
}

static const char *text_redact(struct privacy *privacy, const struct trace_field *field,
                               const char *text)
{
    static const enum hiding hidings[] = {
        [FIELD_IS_PRIVATE] = HIDE_ALL,    [FIELD_IS_PLACE] = HIDE_ALL,
        [FIELD_IS_MESSAGE] = HIDE_PLACES, [FIELD_IS_SOFTWARE] = HIDE_PATHS,
        [FIELD_IS_NAME] = HIDE_PATHS,     [FIELD_IS_PLAIN] = HIDE_PATHS,
    };
    if (text_equal(field->name, "host"))
        return aliases_add_host(&privacy->aliases, text);
    if (!text[strspn(text, "0123456789")] ||
        (field->privacy == FIELD_IS_PLAIN && !strchr(text, '/')))
        return text;
    /* Older releases saved a requirement with its URL. */
    text = text_equal(field->name, "requirements") ? metadata_without_url(text) : text;
    return aliases_apply(&privacy->aliases, prose_hide(privacy, text, hidings[field->privacy]));
}

static void value_redact(struct redaction *redaction, struct trace_field *field, json_t *value)
{
    const char *text = json_string_value(value), *name;
    struct code_frame frame;
    bool is_frame = frame_of_json(value, &frame);
    if (text)
        json_string_set_nocheck(value, text_redact(redaction->privacy, field, text_copy(text)));
    else if (text_equal(field->name, "uid"))
        json_integer_set(value, uid_alias(redaction, json_integer_value(value)));

    json_t *member;
    for (size_t i = 0; i < json_array_size(value); i++)
        value_redact(redaction, field, json_array_get(value, i));
    json_object_foreach (value, name, member) {
        if (!is_frame || !text_has_word("file function", name))
            value_redact(redaction, field_member(field, name), member);
    }
    if (is_frame) {
        frame_hide(redaction->privacy, &frame);
        json_string_set_nocheck(json_object_get(value, "file"), frame.file);
        json_string_set_nocheck(json_object_get(value, "function"), frame.function);
    }
}

static const char *value_dump(json_t *value)
{
    return value ? json_encode(value, JSON_COMPACT) : "{damaged}";
}

/* A program may overwrite its first word with a title, which can hold anything. Only the launcher
 * has the word as it was typed; a process's own is kept if it is no more than a path to its file,
 * as /env/bin/python is to python3.12. */
static bool names_the_program(const char *word, const struct json_line *event)
{
    if (text_equal(json_line_text(event, "ev"), event_names[EVENT_RUN]))
        return !text_has(word, " ");
    return !strpbrk(word, " :=,") && *path_base(word) &&
           text_starts(path_base(json_line_text(event, "exe")), path_base(word));
}

static const char *arguments_redact(struct redaction *redaction, const struct json_line *event)
{
    json_t *argv = json_loads(text_or(json_line_nested(event, "argv"), "[]"), 0, NULL);
    const char *program = json_text_value(json_array_get(argv, 0));
    if (!program || !names_the_program(program, event))
        program = path_base(json_line_text(event, "exe"));
    json_t *kept = json_array();
    struct privacy *privacy = redaction->privacy;
    if (program)
        json_array_append_new(
            kept, json_text(aliases_apply(
                      &privacy->aliases,
                      prose_hide(privacy, program, *program == '.' ? HIDE_ALL : HIDE_PLACES))));
    if (program && json_array_size(argv) > 1)
        json_array_append_new(kept, json_string("ARGUMENTS"));
    json_decref(argv);
    return value_dump(kept);
}

static const char *member_redact(struct redaction *redaction, struct trace_field *field,
                                 const struct member *member)
{
    bool number = !member->is_string && !strchr("{[", *member->text);
    if (number && !text_equal(member->name, "uid"))
        return member->text;
    struct map_entry *entry = map_put(&field->rewritten[member->is_string], member->text);
    if (!entry->value) {
        json_t *value = member->is_string ? json_text(member->text)
                                          : json_loads(member->text, JSON_DECODE_ANY, NULL);
        value_redact(redaction, field, value);
        entry->value = (void *)value_dump(value);
    }
    return entry->value;
}

static const char *process_key(const char *host, int64_t pid, int64_t start_us)
{
    return text_format("%s %lld %lld", text_or(host, ""), (long long)pid, (long long)start_us);
}

/* The first line of a process's last words carries them all. The others keep just their times. */
static void statements_write(struct redaction *redaction)
{
    if (redaction->unwritten) {
        gzputs(redaction->output, ",\"statements\":");
        gzputs(redaction->output, value_dump(statements_save(&redaction->unwritten->statements)));
    }
    redaction->unwritten = NULL;
}

static void event_write(struct redaction *redaction, const struct json_line *event)
{
    const char *kind = json_line_text(event, "ev");
    struct trace_field *record = field_member(&redaction->events, kind);
    bool is_said = text_equal(kind, event_names[EVENT_SAID]);
    if (text_equal(kind, event_names[EVENT_PROCESS]))
        redaction->unwritten =
            map_get(&redaction->processes,
                    process_key(json_line_text(event, "host"), json_line_number(event, "pid", 0),
                                json_line_number(event, "start", 0)));
    const char *separator = "{";
    for (size_t i = 0; i < event->count; i++) {
        const struct member *member = &event->items[i];
        if (is_said && text_has_word("text statements", member->name))
            continue;
        struct trace_field *field = field_member(record, member->name);
        if (!field->label)
            field->label = text_format("%s:", value_dump(json_text(member->name)));
        gzputs(redaction->output, separator);
        gzputs(redaction->output, field->label);
        gzputs(redaction->output, text_equal(member->name, "argv")
                                      ? arguments_redact(redaction, event)
                                      : member_redact(redaction, field, member));
        separator = ",";
    }
    if (is_said)
        statements_write(redaction);
    gzputs(redaction->output, "}\n");
}

/* A damaged line may break off inside a name or an argument, where none can be recognised. */
static void line_redact(const char *text, size_t length, void *data)
{
    struct redaction *redaction = data;
    struct json_line event;
    char *line = text_slice(text, length);
    if (json_line_split(line, &event) || !json_line_text(&event, "ev"))
        gzputs(redaction->output, "(a damaged line was removed)\n");
    else
        event_write(redaction, &event);
    memory_free(line);
}

/* The original's gaps say best what is missing and where, but a file's name starts with a host's.
 */
static void gaps_carry_over(struct trace *redacted, const struct trace *original,
                            struct aliases *aliases)
{
    if (!original->gaps.count)
        return;
    redacted->gaps.count = 0;
    size_t file = 0;
    EACH (gap, original->gaps) {
        while (file + 1 < original->files.count && original->files.items[file] != gap->file)
            file++;
        *LIST_ADD(redacted->gaps) = (struct gap){text_format("file %zu", file + 1), gap->line,
                                                 gap->count, aliases_apply(aliases, gap->reason)};
    }
}

static void log_redact(struct redaction *redaction, struct log *log)
{
    json_t *told = schema_save(&facts_schema, &log->told);
    value_redact(redaction, field_member(&redaction->events, "facts"), told);
    log->told = (struct facts){0};
    schema_load(&facts_schema, told, &log->told);
    json_decref(told);
    for (size_t i = 0; i < log->files.count; i++)
        log->files.items[i].name = text_format("log %zu", i + 1);
}

/* What was said is redacted where it is, since a trace that was made from a log has no lines. */
static void words_redact(struct redaction *redaction, struct trace *trace)
{
    struct privacy *privacy = redaction->privacy;
    EACH (each, trace->processes) {
        struct process *process = *each;
        map_put(&redaction->processes, process_key(process->host, process->pid, process->start_us))
            ->value = process;
        EACH (statement, process->statements)
            statement_hide(privacy, (struct statement *)*statement);
        if (process->speaker)
            process->speaker =
                aliases_apply(&privacy->aliases, prose_hide(privacy, process->speaker, HIDE_ALL));
    }
    if (trace->log)
        log_redact(redaction, trace->log);
}

bool trace_redact(struct trace *trace, struct failure *failure)
{
    struct redaction redaction = {0};
    if (!(redaction.privacy = privacy_survey(trace, &redaction.events, failure)))
        return false;
    words_redact(&redaction, trace);
    if (!trace->files.count && !trace->prediction)
        return true;

    /* It stays open as the redacted trace's file, from which that can be saved. */
    int copy = disk_memory_file();
    if (copy < 0 || !(redaction.output = gzdopen(dup(copy), "wb1")))
        return fail_errno(failure, "make", "a redacted copy of the trace");
    bool visited = trace_lines_visit(trace, line_redact, &redaction, failure);
    if (gzclose(redaction.output) != Z_OK)
        return fail_errno(failure, "write", "a redacted copy of the trace");

    const struct trace original = *trace;
    text_list files = {0};
    texts_add(&files, disk_path_of(copy));
    if (!visited || !trace_read(trace, &files, NULL, failure))
        return false;
    trace->predicted = original.predicted;
    trace->other_gpu = original.other_gpu;
    trace->other_driver = original.other_driver;
    trace_link_start_failures(trace);
    gaps_carry_over(trace, &original, &redaction.privacy->aliases);
    EACH (gap, trace->gaps)
        if (gap->file == files.items[0])
            gap->file = "the redacted copy";
    return true;
}
