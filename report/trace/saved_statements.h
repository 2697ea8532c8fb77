/* Statements as JSON. A redacted trace holds these in place of the text that they were read from.
 */
#ifndef REPORT_TRACE_SAVED_STATEMENTS_H
#define REPORT_TRACE_SAVED_STATEMENTS_H

#include "report/base/json.h"
#include "report/words/statement.h"

json_t *statements_save(const statement_list *statements);

/* Adds to the list. A value of the wrong type counts as absent. */
void statements_load(const json_t *array, statement_list *statements);

#endif
