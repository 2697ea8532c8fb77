/* What a line means to the statement that its speaker is in the middle of. */
#ifndef REPORT_WORDS_GRAMMAR_H
#define REPORT_WORDS_GRAMMAR_H

#include "report/words/draft.h"

enum fit {
    FIT_TAKEN,
    FIT_ASIDE, /* it is no part of the statement, which may still go on */
    FIT_ENDS,  /* it is no part of the statement, which is over */
};

/* For a draft that is not idle. */
enum fit grammar_continue(struct draft *draft, const struct text_line *line);

#endif
