#include "report/base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "report/base/memory.h"

char *text_vformat(const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char usual[512]; /* most texts fit, and are then formatted only once */
    size_t size = (size_t)vsnprintf(usual, sizeof usual, format, again) + 1;
    va_end(again);
    if (size && size <= sizeof usual)
        return text_slice(usual, size - 1);
    char *text = memory_alloc(size + 1);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return text;
}

char *text_slice(const char *text, size_t length)
{
    return memcpy(memory_alloc(length + 1), text, length);
}

const char *text_copy(const char *text)
{
    return text ? text_slice(text, strlen(text)) : NULL;
}

const char *text_trim(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    return text_slice(text, length);
}

const char *text_shorten(const char *text, size_t most)
{
    if (strlen(text) <= most)
        return text;
    for (most -= strlen("..."); most > 0 && (text[most] & 0xC0) == 0x80;)
        most--;
    return text_format("%s...", text_slice(text, most));
}

const char *text_replace(const char *text, const char *old, const char *replacement)
{
    if (!*old || !text_has(text, old))
        return text;
    struct buffer result = {0};
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old)) {
        buffer_add_bytes(&result, text, (size_t)(found - text));
        buffer_add(&result, replacement);
    }
    buffer_add(&result, text);
    return buffer_text(&result);
}

const char *text_between(const char *text, const char *opening, const char *closing)
{
    const char *start = text ? strstr(text, opening) : NULL;
    if (!start)
        return NULL;
    start += strlen(opening);
    const char *end = strstr(start, closing);
    return end ? text_slice(start, (size_t)(end - start)) : start;
}

bool text_equal(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

bool text_starts(const char *text, const char *start)
{
    return text && strncmp(text, start, strlen(start)) == 0;
}

bool text_ends(const char *text, const char *end)
{
    return text && strlen(text) >= strlen(end) &&
           strcmp(text + strlen(text) - strlen(end), end) == 0;
}

bool text_has(const char *text, const char *part)
{
    return text && strstr(text, part);
}

bool text_has_word(const char *words, const char *word)
{
    if (!words || !word || !*word || strchr(word, ' '))
        return false;
    for (const char *at = words; (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && strchr(" ", at[strlen(word)]))
            return true;
    return false;
}

bool text_matches_any(const char *patterns, const char *text)
{
    for (size_t length; patterns && text && (length = strcspn(patterns, " "));
         patterns += length + strspn(patterns + length, " "))
        if (fnmatch(text_slice(patterns, length), text, 0) == 0)
            return true;
    return false;
}

const char *text_or(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

int text_index(const char *const *table, const char *text)
{
    for (int i = 0; text && table[i]; i++)
        if (table[i][0] == text[0] && strcmp(table[i], text) == 0)
            return i;
    return -1;
}

const char *text_count(size_t count, const char *noun)
{
    if (count == 1)
        return text_format("1 %s", noun);
    if (text_ends(noun, "ry") || text_ends(noun, "py"))
        return text_format("%zu %.*sies", count, (int)strlen(noun) - 1, noun);
    return text_format("%zu %s%s", count, noun, text_ends(noun, "s") ? "es" : "s");
}

void buffer_add_bytes(struct buffer *buffer, const char *bytes, size_t length)
{
    if (buffer->length + length >= buffer->capacity) {
        buffer->capacity = (buffer->length + length) * 3 / 2 + 16;
        buffer->bytes = memory_resize(buffer->bytes, buffer->capacity);
    }
    memcpy(buffer->bytes + buffer->length, bytes, length);
    buffer->length += length;
    buffer->bytes[buffer->length] = '\0';
}

void buffer_add(struct buffer *buffer, const char *text)
{
    buffer_add_bytes(buffer, text, strlen(text));
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    buffer_add(buffer, text);
    memory_free(text);
}

const char *buffer_text(const struct buffer *buffer)
{
    return buffer->bytes ? buffer->bytes : "";
}
