#include "report/base/json.h"

#include <stdlib.h>
#include <string.h>

#include "report/base/text.h"
#include "tracer/base/utf8.h"

/* The first two of the three bytes that stand for a raw byte, less the raw byte's top bits. */
enum {
    LEAD = 0xE0 | UTF8_RAW_BYTE_BASE >> 12,
    SECOND = 0x80 | (UTF8_RAW_BYTE_BASE >> 6 & 0x3F),
};

json_t *json_text(const char *text)
{
    if (!text)
        return json_null();
    const char *first_other = text;
    while ((signed char)*first_other > 0)
        first_other++;
    if (!*first_other)
        return json_string_nocheck(text);
    struct buffer encoded = {0};
    while (*text) {
        size_t length = utf8_length(text);
        unsigned char byte = (unsigned char)*text;
        const unsigned char raw[] = {LEAD, SECOND | byte >> 6, 0x80 | (byte & 0x3F)};
        buffer_add_bytes(&encoded, length ? text : (const char *)raw, length ? length : sizeof raw);
        text += length ? length : 1;
    }
    json_t *value = json_string_nocheck(buffer_text(&encoded));
    memory_free(encoded.bytes);
    return value;
}

json_t *json_texts(const text_list *list)
{
    json_t *array = json_array();
    EACH (text, *list)
        json_array_append_new(array, json_text(*text));
    return array;
}

void json_restore_bytes(char *text)
{
    unsigned char *to = (unsigned char *)strchr(text, LEAD), *from = to;
    if (!from)
        return;
    while (*from) {
        bool raw = from[0] == LEAD && (from[1] | 1) == (SECOND | 3) && from[2];
        *to++ = raw ? (unsigned char)((from[1] & 3) << 6 | (from[2] & 0x3F)) : from[0];
        from += raw ? 3 : 1;
    }
    *to = '\0';
}

const char *json_text_value(const json_t *value)
{
    if (!json_is_string(value))
        return NULL;
    char *text = text_slice(json_string_value(value), json_string_length(value));
    json_restore_bytes(text);
    return text;
}

json_t *json_keep(json_t *value)
{
    static json_t *kept;
    kept = kept ? kept : json_array();
    json_array_append_new(kept, value);
    return value;
}

char *json_encode(json_t *value, size_t flags)
{
    char *dumped = json_dumps(value, flags | JSON_ENCODE_ANY);
    char *text = dumped ? text_slice(dumped, strlen(dumped)) : text_format("null");
    free(dumped);
    json_decref(value);
    return text;
}

void json_print(FILE *stream, json_t *document)
{
    json_dumpf(document, stream, JSON_LAYOUT);
    fputc('\n', stream);
    json_decref(document);
}
