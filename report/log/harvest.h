/* The statements of a log, as many as a bounded memory can hold. */
#ifndef REPORT_LOG_HARVEST_H
#define REPORT_LOG_HARVEST_H

#include "report/words/reader.h"

/* A statement counts as SMALLEST_ENTRY at least, since each also costs the diagnosis its share. */
enum { MOST_KEPT_BYTES = 12 << 20, SMALLEST_ENTRY = 3 << 10 };

struct entry {
    struct statement *statement;
    const struct speaker *speaker;
    size_t file;
    int64_t ordinary; /* how many lines of ordinary output its file has before it */
    size_t size;
};

struct harvest {
    LIST(struct entry) entries; /* in the order in which they ended */
    size_t size;
    int64_t dropped;
};

/* Takes over the statement. When all are too many, it drops first those that repeat others, and
 * then those that are far from both ends of the log. */
void harvest_add(struct harvest *harvest, struct entry entry);

#endif
