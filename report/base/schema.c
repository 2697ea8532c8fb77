#include "report/base/schema.h"

#include <stdint.h>
#include <string.h>

#include "report/base/text.h"

/* Every LIST has this layout. */
typedef LIST(char) any_list;

static json_t *list_save(const struct schema *schema, const void *member)
{
    any_list list;
    memcpy(&list, member, sizeof list);
    json_t *array = list.count ? json_array() : NULL;
    for (size_t i = 0; i < list.count; i++)
        json_array_append_new(array, schema_save(schema, list.items + i * schema->size));
    return array;
}

static json_t *field_save(const struct field *field, const void *member)
{
    switch (field->type) {
    case FIELD_TEXT:
    case FIELD_NAME:
        return *(const char *const *)member ? json_text(*(const char *const *)member) : NULL;
    case FIELD_NUMBER:
        return *(const int64_t *)member ? json_integer(*(const int64_t *)member) : NULL;
    case FIELD_FLAG:
        return *(const bool *)member ? json_true() : NULL;
    case FIELD_WORD:
        return json_string(((const char *const *)field->detail)[*(const unsigned *)member]);
    case FIELD_TEXTS:
        return ((const text_list *)member)->count ? json_texts(member) : NULL;
    case FIELD_RECORD:
        return schema_save(field->detail, member);
    case FIELD_LIST:
        return list_save(field->detail, member);
    }
    return NULL;
}

json_t *schema_save(const struct schema *schema, const void *record)
{
    json_t *object = json_object();
    for (const struct field *field = schema->fields; field->name; field++) {
        json_t *value = field_save(field, (const char *)record + field->offset);
        if (value)
            json_object_set_new_nocheck(object, field->name, value);
    }
    return object;
}

static void list_load(const struct schema *schema, const json_t *array, void *member)
{
    size_t count = json_array_size(array);
    any_list list = {count ? memory_alloc(count * schema->size) : NULL, count, count};
    for (size_t i = 0; i < count; i++)
        schema_load(schema, json_array_get(array, i), list.items + i * schema->size);
    memcpy(member, &list, sizeof list);
}

static void field_load(const struct field *field, const json_t *value, void *member)
{
    switch (field->type) {
    case FIELD_TEXT:
        *(const char **)member = json_text_value(value);
        break;
    case FIELD_NAME:
        *(const char **)member = text_or(json_text_value(value), "");
        break;
    case FIELD_NUMBER:
        *(int64_t *)member = json_integer_value(value);
        break;
    case FIELD_FLAG:
        *(bool *)member = json_is_true(value);
        break;
    case FIELD_WORD: {
        int index = text_index(field->detail, json_string_value(value));
        *(unsigned *)member = index < 0 ? 0 : (unsigned)index;
        break;
    }
    case FIELD_TEXTS:
        for (size_t i = 0; i < json_array_size(value); i++)
            texts_add(member, text_or(json_text_value(json_array_get(value, i)), ""));
        break;
    case FIELD_RECORD:
        schema_load(field->detail, value, member);
        break;
    case FIELD_LIST:
        list_load(field->detail, value, member);
        break;
    }
}

void schema_load(const struct schema *schema, const json_t *object, void *record)
{
    for (const struct field *field = schema->fields; field->name; field++)
        field_load(field, json_object_get(object, field->name), (char *)record + field->offset);
}
