#include "tracer/format/line.h"

#include "tracer/base/pages.h"
#include "tracer/base/utf8.h"

#include <string.h>

enum { GROWTH_BYTES = 8192 };

static bool grow(struct line *line, size_t needed)
{
    size_t capacity = 2 * needed + GROWTH_BYTES;
    char *text = pages_take(capacity);
    if (!text)
        return false;
    memcpy(text, line->text, line->length);
    line_release(line);
    line->text = text;
    line->capacity = capacity;
    return true;
}

static void append(struct line *line, const char *bytes, size_t count)
{
    if (line->length + count > line->capacity && !grow(line, line->length + count)) {
        line->failed = true;
        return;
    }
    memcpy(line->text + line->length, bytes, count);
    line->length += count;
}

static void append_escape(struct line *line, unsigned char byte)
{
    if (byte == '"' || byte == '\\') {
        append(line, (char[]){'\\', (char)byte}, 2);
        return;
    }
    unsigned code = byte < 0x80 ? byte : UTF8_RAW_BYTE_BASE + byte;
    char escape[] = "\\u0000";
    for (size_t i = 5; code; code >>= 4)
        escape[i--] = "0123456789abcdef"[code & 0xF];
    append(line, escape, 6);
}

/* How many bytes at `text` go into a JSON string unchanged. */
static size_t plain_length(const char *text)
{
    for (size_t length = 0;;) {
        unsigned char byte = (unsigned char)text[length];
        size_t step = byte >= 0x80 ? utf8_length(text + length)
                                   : (size_t)(byte >= ' ' && byte != '"' && byte != '\\');
        if (!step)
            return length;
        length += step;
    }
}

static void append_string(struct line *line, const char *text)
{
    append(line, "\"", 1);
    while (*text) {
        size_t length = plain_length(text);
        append(line, text, length);
        text += length;
        if (*text)
            append_escape(line, (unsigned char)*text++);
    }
    append(line, "\"", 1);
}

static void append_key(struct line *line, const char *key)
{
    char last = line->text[line->length - 1];
    if (last != '{' && last != '[')
        append(line, ",", 1);
    if (key) {
        append_string(line, key);
        append(line, ":", 1);
    }
}

void line_begin(struct line *line, enum event_kind kind, int pid, int tid, int64_t time)
{
    line->text = line->room;
    line->capacity = sizeof line->room;
    line->failed = false;
    line->text[0] = '{';
    line->length = 1;
    line_string(line, "ev", event_names[kind]);
    line_number(line, "pid", pid);
    line_number(line, "tid", tid);
    line_number(line, "t", time);
}

void line_string(struct line *line, const char *key, const char *value)
{
    if (!value)
        return;
    append_key(line, key);
    append_string(line, value);
}

void line_number(struct line *line, const char *key, int64_t value)
{
    char digits[20];
    size_t first = sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        digits[--first] = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        digits[--first] = '-';
    append_key(line, key);
    append(line, digits + first, sizeof digits - first);
}

void line_flag(struct line *line, const char *key, bool value)
{
    if (!value)
        return;
    append_key(line, key);
    append(line, "true", 4);
}

void line_open(struct line *line, const char *key, char bracket)
{
    append_key(line, key);
    append(line, &bracket, 1);
}

void line_close(struct line *line, char bracket)
{
    append(line, &bracket, 1);
}

bool line_end(struct line *line)
{
    append(line, "}\n", 2);
    return !line->failed;
}

void line_release(struct line *line)
{
    if (line->text != line->room)
        pages_free(line->text);
}
