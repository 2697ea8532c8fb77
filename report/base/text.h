/* Strings that are never changed once made. NULL stands for "not known", and the tests below
 * accept it. */
#ifndef REPORT_BASE_TEXT_H
#define REPORT_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Separates the cells of a table row. */
#define TEXT_CELL "\x1f"

char *text_format(const char *format, ...) PRINTF(1);
char *text_vformat(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));
char *text_slice(const char *text, size_t length);
const char *text_copy(const char *text);
const char *text_trim(const char *text);
const char *text_shorten(const char *text, size_t most); /* in bytes, with its closing "..." */
const char *text_replace(const char *text, const char *old, const char *replacement);

/* What lies after the first `opening` and before the next `closing` (or the end), or NULL. */
const char *text_between(const char *text, const char *opening, const char *closing);

bool text_equal(const char *a, const char *b);
bool text_starts(const char *text, const char *start);
bool text_ends(const char *text, const char *end);
bool text_has(const char *text, const char *part);
bool text_has_word(const char *words, const char *word);       /* among words joined by spaces */
bool text_matches_any(const char *patterns, const char *text); /* fnmatch's, joined likewise */
const char *text_or(const char *text, const char *fallback);

/* The index of `text` in a table that ends with NULL, or -1. */
int text_index(const char *const *table, const char *text);

/* "1 error", "2 errors" */
const char *text_count(size_t count, const char *noun);

struct buffer {
    char *bytes;
    size_t length, capacity;
};

void buffer_add(struct buffer *buffer, const char *text);
void buffer_add_bytes(struct buffer *buffer, const char *bytes, size_t length);
void buffer_format(struct buffer *buffer, const char *format, ...) PRINTF(2);
const char *buffer_text(const struct buffer *buffer);

#endif
