#include "report/trace/read/shared_facts.h"

#include <string.h>

#include "report/base/text.h"
#include "report/trace/json_line.h"

/* Equal text stands for the same thing only within one field. */
static struct map_entry *entry_of(struct map *known, const struct field *field, const char *text)
{
    struct buffer key = {0};
    buffer_format(&key, "%p ", (const void *)field);
    buffer_add(&key, text);
    struct map_entry *entry = map_put(known, key.bytes);
    memory_free(key.bytes);
    return entry;
}

/* Takes the value, and reads it as if the field were alone in a record. */
static void field_read(const struct field *field, json_t *value, void *member)
{
    json_t *object = json_object();
    json_object_set_new(object, field->name, value);
    const struct field alone[] = {{field->name, 0, field->type, field->detail}, {0}};
    schema_load(&(struct schema){.fields = alone}, object, member);
    json_decref(object);
}

static bool list_share(struct map *known, const struct field *field, const char *json, void *member)
{
    struct map_entry *entry = entry_of(known, field, json);
    json_t *value = entry->value ? NULL : json_loads(json, 0, NULL);
    if (value)
        field_read(field, value, entry->value = NEW(text_list)); /* every LIST has this layout */
    if (entry->value)
        memcpy(member, entry->value, sizeof(text_list));
    return entry->value;
}

static bool record_read(struct map *known, const struct schema *schema, const char *json,
                        char *record)
{
    struct json_line members = {.count = 0};
    char *text = text_slice(json, strlen(json));
    bool sound =
        text_equal(text + 1 + strspn(text + 1, " \t"), "}") || !json_line_split(text, &members);
    for (const struct field *field = schema->fields; sound && field->name; field++) {
        const char *nested = json_line_nested(&members, field->name);
        const char *string = json_line_text(&members, field->name);
        void *member = record + field->offset;
        if (field->type == FIELD_RECORD && text_starts(nested, "{"))
            sound = record_read(known, field->detail, nested, member);
        else if ((field->type == FIELD_LIST || field->type == FIELD_TEXTS) && nested)
            sound = list_share(known, field, nested, member);
        else if (field->type == FIELD_TEXT && string)
            *(const char **)member = map_put(known, string)->key;
        else
            field_read(field, json_line_value(&members, field->name), member);
    }
    memory_free(text);
    return sound;
}

const struct facts *shared_facts_read(struct map *known, const char *json)
{
    struct facts *facts = NEW(struct facts);
    return record_read(known, &facts_schema, json, (char *)facts) ? facts : NULL;
}
