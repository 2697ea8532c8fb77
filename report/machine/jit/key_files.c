#include "report/machine/jit/key_files.h"

#include <string.h>

#include "report/base/json.h"
#include "report/base/secrets.h"
#include "report/base/text.h"

enum { HASH_LENGTH = 51, LONGEST_NAME = 400, LONGEST_PLAIN = 40, LONGEST_DIGITS = 7 };
enum { LONGEST_LINE = 600, MOST_PARTS = 8192, DEEPEST_JSON = 8 };

static bool is_plain_word(const char *word)
{
    static const char known[] = "True False None true false null none highest high medium "
                                "float64 float32 float16 bfloat16 int64 int32 int16 int8 uint8 "
                                "bool torch.float64 torch.float32 torch.float16 torch.bfloat16";
    size_t digits = strspn(word, "-.0123456789");
    return text_has_word(known, word) ||
           (!word[digits] && digits <= LONGEST_DIGITS && strchr(word, '.') == strrchr(word, '.'));
}

/* Switches, short numbers and the shapes of tensors. Any other value may be a path or a secret. */
static const char *plain_of(const char *name, const char *value)
{
    if (text_starts(value, "TensorMetadata("))
        value = text_format("%s [%s]", text_or(text_between(value, "dtype=torch.", ","), "?"),
                            text_or(text_between(value, "Size([", "]"), "?"));
    if (strlen(value) > LONGEST_PLAIN ||
        name_is_of_secret(text_replace(text_replace(name, "]", ""), "[", ".")))
        return NULL;
    text_list words = texts_split(value, " ,()[]'\"");
    EACH (word, words)
        if (!is_plain_word(*word))
            return NULL;
    return *value ? value : NULL;
}

static void part_add(struct cache_key *key, const char *name, const char *identity,
                     const char *value)
{
    if (key->parts.count >= MOST_PARTS || strlen(name) > LONGEST_NAME ||
        map_get(&key->by_name, name))
        return;
    struct key_part *part = *LIST_ADD(key->parts) = NEW(struct key_part);
    *part = (struct key_part){name, identity, value ? plain_of(name, value) : NULL};
    map_put(&key->by_name, name)->value = part;
}

/* In a pickle, a string follows its length: in one byte after 0x8c, or in four after an X. */
static size_t pickled_length(const char *bytes, const char *at)
{
    uint32_t length = 0;
    if (at - bytes >= 2 && (uint8_t)at[-2] == 0x8c)
        length = (uint8_t)at[-1];
    else if (at - bytes >= 5 && at[-5] == 'X')
        memcpy(&length, at - sizeof length, sizeof length);
    return length;
}

/* Each is a string of the form "[hash] name: value". Only the hashes can be compared, since a
 * value may hold an address. */
static void lines_parse(struct cache_key *key, const char *bytes, size_t size)
{
    const char *end = bytes + size;
    for (const char *at = bytes; (at = memchr(at, '[', (size_t)(end - at))); at++) {
        size_t length = pickled_length(bytes, at);
        if (length < HASH_LENGTH + strlen("[] x: ") || length > (size_t)(end - at) ||
            memcmp(at + 1 + HASH_LENGTH, "] ", 2) != 0 || key->parts.count >= MOST_PARTS)
            continue;
        const char *line = text_slice(at, length < LONGEST_LINE ? length : LONGEST_LINE);
        const char *name = text_between(line, "] ", ": "), *value = strstr(line, ": ");
        if (name && value)
            part_add(key, name, text_slice(at + 1, HASH_LENGTH), value + strlen(": "));
        at += length - 1;
    }
}

/* A list of files is taken by their paths, so that a change is told by the file's name. */
static void json_flatten(struct cache_key *key, const char *name, json_t *value, int depth)
{
    const char *member;
    json_t *inner;
    size_t index;
    if (json_is_object(value) && depth < DEEPEST_JSON) {
        json_object_foreach (value, member, inner)
            if (depth || !text_ends(member, "_hash") ||
                !json_object_get(value, text_between(member, "", "_hash")))
                json_flatten(key, text_format("%s%s%s", name, depth ? "." : "", member), inner,
                             depth + 1);
    } else if (json_object_get(json_array_get(value, 0), "path")) {
        json_array_foreach (value, index, inner)
            part_add(key,
                     text_format("%s[%s]", name,
                                 text_or(json_text_value(json_object_get(inner, "path")), "")),
                     text_or(json_text_value(json_object_get(inner, "hash")), ""), NULL);
    } else {
        const char *text = json_encode(json_incref(value), JSON_ENCODE_ANY | JSON_SORT_KEYS);
        part_add(key, name, text, text);
    }
}

struct cache_key cache_key_parse(enum key_form form, const char *bytes, size_t size)
{
    struct cache_key key = {0};
    json_t *document = form == KEYS_IN_JSON ? json_loadb(bytes, size, 0, NULL) : NULL;
    if (json_is_object(document))
        json_flatten(&key, "", document, 0);
    json_decref(document);
    if (form == KEYS_IN_LINES)
        lines_parse(&key, bytes, size);
    return key;
}
