#include "report/words/shape.h"

#include <string.h>

#include "report/base/memory.h"
#include "report/base/text.h"

enum { MOST_RETRIES = 12, LONGEST_NUMBER = 9 };

struct attempt {
    struct parts *parts;
    int retries;
};

static const struct {
    const char *word;
    enum level level;
} levels[] = {
    {"DEBUG", LEVEL_INFO},   {"INFO", LEVEL_INFO},   {"WARNING", LEVEL_WARNING},
    {"WARN", LEVEL_WARNING}, {"ERROR", LEVEL_ERROR}, {"CRITICAL", LEVEL_ERROR},
    {"FATAL", LEVEL_FATAL},
};

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static const char *digits_skip(const char *text)
{
    const char *end = text;
    while (is_digit(*end))
        end++;
    return end > text ? end : NULL;
}

static const char *level_skip(const char *text, bool whole_word, struct parts *parts)
{
    for (size_t i = 0; i < COUNT(levels); i++)
        if (*text == *levels[i].word && (!whole_word || text_starts(text, levels[i].word))) {
            parts->level = levels[i].level;
            return text + (whole_word ? strlen(levels[i].word) : 1);
        }
    return NULL;
}

static const char *clock_skip(const char *text)
{
    for (int field = 0; field < 2; field++)
        if (!(text = digits_skip(text)) || *text++ != ':')
            return NULL;
    text = digits_skip(text);
    while (text && *text && strchr(".,:+-", *text) && is_digit(text[1]))
        text = digits_skip(text + 1);
    return text && *text == 'Z' ? text + 1 : text;
}

/* A time of day, after a date in any order of its numbers or none. */
static const char *time_skip(const char *text)
{
    const char *date = digits_skip(text);
    if (!date || *date == ':')
        return clock_skip(text);
    while ((*date == '-' || *date == '/') && is_digit(date[1]))
        date = digits_skip(date + 1);
    return *date && strchr(" T_:", *date) ? clock_skip(date + 1) : NULL;
}

static const char *word_skip(const char *text, char closing)
{
    const char *end = text;
    while ((unsigned char)*end > ' ' && (*end != closing || closing == '%'))
        end++;
    return end > text ? end : NULL;
}

static void part_keep(struct parts *parts, char name, const char *start, const char *end)
{
    static const char names[] = "rpnNotfFms";
    struct span *const spans[] = {
        &parts->rank, &parts->pid,  &parts->number,   &parts->name,    &parts->origin,
        &parts->type, &parts->file, &parts->function, &parts->message, &parts->signal,
    };
    const char *known = strchr(names, name);
    if (known)
        *spans[known - names] = (struct span){start, (size_t)(end - start)};
}

static const char *match(const char *shape, const char *text, struct attempt *attempt);

static const char *any_text_match(char name, const char *rest, const char *text,
                                  struct attempt *attempt)
{
    size_t literal = strcspn(rest, "%"), length = strlen(text);
    if (!*rest) {
        part_keep(attempt->parts, name, text, text + length);
        return text + length;
    }
    for (const char *at = text; (at = memmem(at, length - (size_t)(at - text), rest, literal));
         at++) {
        const char *end = match(rest, at, attempt);
        if (end)
            part_keep(attempt->parts, name, text, at);
        if (end || !*at || ++attempt->retries > MOST_RETRIES)
            return end;
    }
    return NULL;
}

static const char *directive_skip(char name, char closing, const char *text, struct parts *parts)
{
    switch (name) {
    case 'd':
    case 'r':
    case 'p':
    case 'n':
        return digits_skip(text);
    case 'L':
    case 'l':
        return level_skip(text, name == 'L', parts);
    case 'T':
        return time_skip(text);
    case '_':
        while (*text == ' ' || *text == '\t')
            text++;
        return text;
    case '$':
        return *text ? NULL : text;
    case '%':
        return *text == '%' ? text + 1 : NULL;
    default:
        return word_skip(text, closing);
    }
}

static bool takes_any_text(char name)
{
    return name == '*' || name == 'f' || name == 'F' || name == 'm' || name == 's';
}

static const char *match(const char *shape, const char *text, struct attempt *attempt)
{
    while (*shape) {
        if (*shape != '%') {
            if (*shape++ != *text++)
                return NULL;
            continue;
        }
        char name = shape[1];
        shape += 2;
        if (takes_any_text(name))
            return any_text_match(name, shape, text, attempt);
        const char *end = directive_skip(name, *shape, text, attempt->parts);
        if (!end)
            return NULL;
        part_keep(attempt->parts, name, text, end);
        text = end;
    }
    return text;
}

const char *shape_match(const char *shape, const char *text, struct parts *parts)
{
    if (*shape != '%' && *shape != *text)
        return NULL;
    *parts = (struct parts){0};
    return match(shape, text, &(struct attempt){parts, 0});
}

bool shape_fits(const char *shape, const char *text)
{
    struct parts parts;
    return shape_match(shape, text, &parts);
}

bool shape_may_start_with(const char *shape, unsigned char byte)
{
    if (*shape != '%')
        return (unsigned char)*shape == byte;
    if (strchr("drpnT", shape[1]))
        return is_digit((char)byte);
    struct parts parts;
    return !strchr("Ll", shape[1]) || level_skip((const char *)&byte, false, &parts);
}

struct span shape_longest_literal(const char *shape)
{
    struct span longest = {shape, 0};
    while (*shape) {
        size_t length = strcspn(shape, "%");
        if (length > longest.length)
            longest = (struct span){shape, length};
        shape += length + (shape[length] ? 2 : 0);
    }
    return longest;
}

struct span span_of(const char *text)
{
    return (struct span){text, text ? strlen(text) : 0};
}

int64_t span_number(struct span span)
{
    if (!span.length || span.length > LONGEST_NUMBER)
        return -1;
    int64_t number = 0;
    for (size_t i = 0; i < span.length; i++) {
        if (!is_digit(span.start[i]))
            return -1;
        number = number * 10 + (span.start[i] - '0');
    }
    return number;
}

const char *span_text(struct span span, size_t most)
{
    if (!span.start)
        return NULL;
    if (span.length > most)
        for (span.length = most; span.length && (span.start[span.length] & 0xC0) == 0x80;)
            span.length--;
    return text_slice(span.start, span.length);
}
