/* Redacts last words. It works on the statements that were read from them, so whatever else the
 * raw text held, such as the user's source around a frame, never reaches a redacted trace. */
#ifndef REPORT_REDACT_STATEMENTS_H
#define REPORT_REDACT_STATEMENTS_H

#include "report/redact/names.h"
#include "report/words/statement.h"

/* Notes the user's own files, functions, strings and messages. Open folders must be known. */
void frame_learn(struct privacy *privacy, const struct code_frame *frame);
void statement_learn(struct privacy *privacy, const struct statement *statement);

/* Both rewrite in place, a statement with its chain. */
void frame_hide(struct privacy *privacy, struct code_frame *frame);
void statement_hide(struct privacy *privacy, struct statement *statement);

#endif
