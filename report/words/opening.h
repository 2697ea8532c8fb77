/* Starts a statement from the line that opens it. */
#ifndef REPORT_WORDS_OPENING_H
#define REPORT_WORDS_OPENING_H

#include "report/words/draft.h"

/* For an idle draft. If that is still idle afterwards, any statement in it is complete. */
void opening_take(struct draft *draft, const struct text_line *line);

/* These add to a chain too. */
void opening_take_header(struct draft *draft, const struct text_line *line);
void opening_take_frame(struct draft *draft, const struct text_line *line);

/* Names the exception that is being read, and starts its message. */
void opening_name_exception(struct draft *draft, const struct parts *parts,
                            const struct text_line *line);

#endif
