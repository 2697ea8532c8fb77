/* A line of output, taken apart into what the program said and what was put around it. */
#ifndef REPORT_WORDS_LINE_H
#define REPORT_WORDS_LINE_H

#include "report/words/shape.h"
#include "tracer/words/messages.h"

enum { LONGEST_SPEAKER = 120 };

struct text_line {
    int64_t number, time;
    const char *whole; /* without colours */
    const char *body;  /* without prefixes and indentation */
    size_t indent;

    /* What launchers' prefixes say of who spoke. */
    char speaker[LONGEST_SPEAKER + 1];
    int rank, pid; /* or -1 */

    /* What a logger's prefix says. The lines of one record agree in all three. */
    enum level level;
    uint64_t loggers; /* one bit for each kind of prefix */
    uint64_t origin;  /* a hash of the place in the code that logged it */

    bool boxed;    /* it stands behind a bar, as in an exception group or a traceback of rich */
    bool flagged;  /* pytest marked it with an E */
    bool progress; /* it starts with a progress bar */

    const struct message *known;
    const struct form *form; /* see forms.h; NULL in most */
    struct parts parts;      /* of that form */
};

/* Removes colours and other controls of a terminal in place, and gives the new length. */
size_t line_clean(char *text, size_t length);
bool line_may_need_cleaning(const char *text, size_t length);

struct prefix_index *prefix_index_new(void);

/* Fills in all that the prefixes say. It may shorten `text`, which the line then points into. */
void line_take_apart(struct text_line *line, char *text, const struct prefix_index *index);

#endif
