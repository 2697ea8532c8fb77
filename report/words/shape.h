/* Matches the start of a line against a shape, much as scanf does. It goes back a fixed number of
 * times at most, so its time is linear in the line, which that of a regular expression is not.
 *
 *   digits                 %d, %r (a rank), %p (a pid), %n (a line number)
 *   a word                 %w, %N (a name), %o (where a logger was called), %t (a type)
 *   any text               %*, %f (a file), %F (a function), %m (a message), %s (a signal)
 *   a logger's level       %L as a word, %l as a letter
 *   a time stamp           %T
 *   any spaces, or none    %_
 *   the end of the line    %$
 *   a percent sign         %%
 *
 * A word ends at a space or at the next letter of the shape. Any text runs to where the rest of the
 * shape matches, and must be followed by a letter of the shape or by nothing. */
#ifndef REPORT_WORDS_SHAPE_H
#define REPORT_WORDS_SHAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct span {
    const char *start; /* NULL if the shape has no such part */
    size_t length;
};

enum level { LEVEL_NONE, LEVEL_INFO, LEVEL_WARNING, LEVEL_ERROR, LEVEL_FATAL };

struct parts {
    struct span rank, pid, number, name, origin, type, file, function, message, signal;
    enum level level;
};

/* Where the match ends, or NULL. */
const char *shape_match(const char *shape, const char *text, struct parts *parts);
bool shape_fits(const char *shape, const char *text);

bool shape_may_start_with(const char *shape, unsigned char byte);

/* The longest run of plain letters in it, which every text that matches must hold. */
struct span shape_longest_literal(const char *shape);

struct span span_of(const char *text);
int64_t span_number(struct span span);                /* -1 if there is none, or it is huge */
const char *span_text(struct span span, size_t most); /* cut to `most` bytes; NULL for no part */

#endif
