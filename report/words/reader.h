/* Reads a program's output as it comes, and hands on the statements in it. Its time is linear in
 * the text, and its memory is bounded whatever the text is: see the limits here and in draft.h. */
#ifndef REPORT_WORDS_READER_H
#define REPORT_WORDS_READER_H

#include "report/words/line.h"
#include "report/words/statement.h"

enum {
    LONGEST_LINE = 16384,   /* in bytes; a longer one is read as several */
    MOST_SPEAKERS = 8192,   /* further ones count as the one that has no prefix */
    MOST_DRAFTED = 8 << 20, /* bytes in unfinished statements, beyond which all are finished */
};

/* Those whose lines the launchers' prefixes tell apart. */
struct speaker {
    const char *name; /* empty for the lines that have no such prefix */
    int rank, pid;    /* or -1 */
};

struct listener {
    /* It is given each statement to keep or to free. They may come out of the order of lines. */
    void (*take)(void *data, const struct speaker *speaker, struct statement *statement);
    /* While this is set, it is shown every line, which makes the reading several times slower. */
    void (*watch)(void *data, const struct text_line *line);
    void *data;
    /* While this is set, only the first line of each error is read, which is much faster. */
    bool hurried;
};

/* The listener is not copied, and may be changed later. */
struct reader *reader_new(const struct listener *listener);

/* The text need not end at the end of a line. */
void reader_feed(struct reader *reader, const char *text, size_t length, int64_t time);

/* The speakers have paused, so what follows is no part of a message that they were writing. */
void reader_pause(struct reader *reader);

/* The text has ended. Gives the number of its lines; the reader is then ready for another text. */
int64_t reader_finish(struct reader *reader);

/* The statements of a whole text. */
statement_list statements_read(const char *text);

#endif
