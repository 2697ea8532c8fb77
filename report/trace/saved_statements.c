#include "report/trace/saved_statements.h"

#include "report/base/schema.h"
#include "report/base/text.h"

#define RECORD struct code_frame
static const struct schema frame_schema =
    SCHEMA(FIELD(file, FIELD_NAME), FIELD(function, FIELD_TEXT), FIELD(line, FIELD_NUMBER),
           FIELD(source, FIELD_TEXT));
#undef RECORD

static const char *const kind_names[] = {"exception", "message", "signal", NULL};

#define RECORD struct statement
static const struct schema statement_schema =
    SCHEMA(FIELD(kind, FIELD_WORD, kind_names), FIELD(type, FIELD_TEXT), FIELD(message, FIELD_NAME),
           FIELD(frames, FIELD_LIST, &frame_schema), FIELD(of_another, FIELD_FLAG),
           FIELD(raised_from, FIELD_FLAG), FIELD(known_text, FIELD_TEXT),
           FIELD(passing, FIELD_FLAG), FIELD(last, FIELD_FLAG), FIELD(logged, FIELD_FLAG),
           FIELD(unmarked, FIELD_FLAG), FIELD(time, FIELD_NUMBER), FIELD(line, FIELD_NUMBER));
#undef RECORD

/* A row of the table of messages is named by its wording, which outlasts its place there. */
static const char *row_name(const struct message *row)
{
    return text_format("%s\n%s", row->fragment, text_or(row->also, ""));
}

static json_t *statement_save(const struct statement *statement)
{
    json_t *object = schema_save(&statement_schema, statement);
    json_object_set_new(object, "signal", json_integer(statement->signal));
    json_object_set_new(object, "other_pid", json_integer(statement->other_pid));
    json_object_set_new(object, "other_rank", json_integer(statement->other_rank));
    if (statement->known)
        json_object_set_new(object, "known", json_text(row_name(statement->known)));
    return object;
}

/* A chain is a list, the outermost first, so that its length does not count as nesting. */
json_t *statements_save(const statement_list *statements)
{
    json_t *array = json_array();
    EACH (each, *statements) {
        json_t *chain = json_array();
        for (const struct statement *link = *each; link; link = link->inner)
            json_array_append_new(chain, statement_save(link));
        json_array_append_new(array, chain);
    }
    return array;
}

static int number_of(const json_t *object, const char *name, int fallback)
{
    const json_t *value = json_object_get(object, name);
    return json_is_integer(value) ? (int)json_integer_value(value) : fallback;
}

static struct statement *statement_load(const json_t *object)
{
    struct statement *statement = NEW(struct statement);
    schema_load(&statement_schema, object, statement);
    statement->time = statement->time < 0 ? 0 : statement->time;
    statement->signal = number_of(object, "signal", 0);
    statement->other_pid = number_of(object, "other_pid", -1);
    statement->other_rank = number_of(object, "other_rank", -1);
    const char *known = json_string_value(json_object_get(object, "known"));
    for (size_t i = 0; known && !statement->known && i < message_count; i++)
        if (text_starts(known, messages[i].fragment) && text_equal(known, row_name(&messages[i])))
            statement->known = &messages[i];
    statement->known_text = statement->known ? text_or(statement->known_text, "") : NULL;
    return statement;
}

void statements_load(const json_t *array, statement_list *statements)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *chain = json_array_get(array, i);
        struct statement *outermost = NULL;
        for (size_t j = json_array_size(chain); j--;) {
            struct statement *link = statement_load(json_array_get(chain, j));
            link->inner = outermost;
            outermost = link;
        }
        if (outermost)
            *LIST_ADD(*statements) = outermost;
    }
}
