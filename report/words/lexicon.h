/* Tells which row of the table of messages and which form a line has. */
#ifndef REPORT_WORDS_LEXICON_H
#define REPORT_WORDS_LEXICON_H

#include "report/words/line.h"

struct lexicon *lexicon_new(void);

/* What a line may turn out to be, once its prefixes are off. */
enum promise {
    PROMISE_NOTHING, /* or noise */
    PROMISE_DETAIL,  /* a warning, a part of a traceback, or a logger's error in unknown words */
    PROMISE_ERROR,
};
enum promise lexicon_scan(struct lexicon *lexicon, const char *text, size_t length);

/* Sets the line's `known` and `form`. Its text must be the last that was scanned. */
void lexicon_classify(const struct lexicon *lexicon, struct text_line *line);

/* Whether `a` says more of a failure than `b`. Either may be NULL. */
bool message_tells_more(const struct message *a, const struct message *b);

#endif
