#include "report/redact/redact.h"

#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/redact/identities.h"
#include "report/trace/json_line.h"
#include "report/trace/link.h"
#include "report/trace/read/read.h"
#include "report/trace/save.h"

enum { FIRST_UID = 1000 };

/* These hold the format's own words, or describe hardware. Any other text may name someone. */
static const char *const impersonal_fields[] = {
    "ev",       "action",    "arch",         "compiler", "effect",    "fit",
    "fn",       "gpus",      "images",       "kind",     "installer", "manager",
    "origin",   "rung",      "outcome",      "owner_by", "source",    "state",
    "storage",  "processor", "instructions", "via",      "verdict",   "when",
    "activity", "obstacle",  "likeness",     "winner",   "route",     "snapshot",
    "holder",   "work",      "variable",     "off_by",   "set_by",    NULL,
};

/* Most values recur in every process, so each is parsed and rewritten once. */
struct known_field {
    const char *label;    /* its name in JSON, with the colon */
    struct map values[2]; /* to their redacted JSON: others, and strings */
};

struct redaction {
    struct map fields;
    struct aliases aliases;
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

static void value_redact(struct redaction *redaction, const char *field, json_t *value)
{
    const char *text = json_string_value(value), *name;
    if (field && text_index(impersonal_fields, field) >= 0 && !text_has(text, "/"))
        return;
    if (text && text_equal(field, "host"))
        json_string_set_nocheck(value, aliases_add_host(&redaction->aliases, text));
    else if (text)
        json_string_set_nocheck(value, aliases_apply(&redaction->aliases, text));
    else if (text_equal(field, "uid"))
        json_integer_set(value, uid_alias(redaction, json_integer_value(value)));

    json_t *member;
    for (size_t i = 0; i < json_array_size(value); i++)
        value_redact(redaction, field, json_array_get(value, i));
    json_object_foreach (value, name, member) {
        value_redact(redaction, name, member);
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
    if (program)
        json_array_append_new(kept, json_text(program));
    value_redact(redaction, "argv", kept);
    if (program && json_array_size(argv) > 1)
        json_array_append_new(kept, json_string("ARGUMENTS"));
    json_decref(argv);
    return value_dump(kept);
}

static const char *member_redact(struct redaction *redaction, struct known_field *field,
                                 const struct member *member)
{
    bool number = !member->is_string && !strchr("{[", *member->text);
    if (number && !text_equal(member->name, "uid"))
        return member->text;
    struct map_entry *entry = map_put(&field->values[member->is_string], member->text);
    if (!entry->value) {
        json_t *value = member->is_string ? json_text(member->text)
                                          : json_loads(member->text, JSON_DECODE_ANY, NULL);
        value_redact(redaction, member->name, value);
        entry->value = (void *)value_dump(value);
    }
    return entry->value;
}

static struct known_field *field_find(struct redaction *redaction, const char *name)
{
    struct map_entry *entry = map_put(&redaction->fields, name);
    if (!entry->value) {
        struct known_field *field = entry->value = NEW(struct known_field);
        field->label = text_format("%s:", value_dump(json_text(name)));
    }
    return entry->value;
}

static void event_write(struct redaction *redaction, const struct json_line *event)
{
    bool is_gpu = text_equal(json_line_text(event, "ev"), event_names[EVENT_GPU]);
    for (size_t i = 0; i < event->count; i++) {
        const struct member *member = &event->items[i];
        struct known_field *field = field_find(redaction, member->name);
        const char *value;
        if (text_equal(member->name, "argv"))
            value = arguments_redact(redaction, event);
        else if (is_gpu && member->is_string)
            value = value_dump(json_text(member->text));
        else
            value = member_redact(redaction, field, member);
        gzputs(redaction->output, i ? "," : "{");
        gzputs(redaction->output, field->label);
        gzputs(redaction->output, value);
    }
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

bool trace_redact(struct trace *trace, struct failure *failure)
{
    struct redaction redaction = {0};
    if (!identities_find(&redaction.aliases, trace, failure))
        return false;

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
    gaps_carry_over(trace, &original, &redaction.aliases);
    EACH (gap, trace->gaps)
        if (gap->file == files.items[0])
            gap->file = "the redacted copy";
    return true;
}
