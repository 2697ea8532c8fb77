/* The figures and names that messages hold. */
#ifndef REPORT_KNOWLEDGE_FAILURES_MESSAGE_PARTS_H
#define REPORT_KNOWLEDGE_FAILURES_MESSAGE_PARTS_H

#include <stdint.h>

#include "report/base/list.h"

/* The number that follows the first `label`, or 0. */
double message_number(const char *message, const char *label);

/* The size that follows it, as in "23.69 GiB", in bytes; or 0. */
int64_t message_bytes(const char *message, const char *label);

/* The port that it names, or 0. */
int message_port(const char *message);

/* What it has in quotes, in order. */
text_list message_quotes(const char *message);

/* The file or folder that it is about: the first in quotes, or else the first absolute path. */
const char *message_path(const char *message);

#endif
