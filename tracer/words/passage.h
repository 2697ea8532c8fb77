/* A report of several lines, such as a traceback, while it is being written. */
#ifndef TRACER_WORDS_PASSAGE_H
#define TRACER_WORDS_PASSAGE_H

#include "tracer/words/signs.h"

enum { LONGEST_LINE = 8 << 10, LONGEST_PREFIX = 200, PASSAGE_BYTES = 32 << 10 };

enum stage { STAGE_CLOSED, STAGE_FRAMES, STAGE_GROUP, STAGE_DUMP, STAGE_REASON, STAGE_MESSAGE };

struct spoken_line {
    const char *text; /* a string that ends with a newline, without colours or secrets */
    int descriptor;
    bool follows_on;     /* one write had its start and the end of the line before it */
    bool first_of_write; /* no other line ended in the write that it ends in */
    bool is_logged; /* this write has a record of a log, which a logger would flush at its end */
};

struct passage {
    enum stage stage;
    enum opening opening;
    bool is_due;        /* the text is enough of a report to be written now */
    bool has_frames;    /* so it is worth writing even if it breaks off */
    bool whole_write;   /* the message goes on for as long as the write does */
    bool promises_more; /* the message so far ends with a colon */
    bool doubts_prefix; /* the heading's prefix may be the end of some other line */
    unsigned strays;
    size_t length, heading, cut; /* the last two are places in the text; `cut` may be 0 for none */
    char prefix[LONGEST_PREFIX + 1];
    char text[PASSAGE_BYTES];
};

/* Takes the line as its heading. What was added before stays in front of it. */
void passage_open(struct passage *passage, const char *line, enum opening opening, size_t prefix);

/* False for a line that is no part of it. That may have closed it. */
bool passage_take(struct passage *passage, const struct spoken_line *line);

/* Where the text grows too long, its start and its end are kept. */
void passage_add(struct passage *passage, const char *line);

/* The text is then due, or gone. */
void passage_close(struct passage *passage);
void passage_clear_text(struct passage *passage);

#endif
