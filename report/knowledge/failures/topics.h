/* What a message or a failed call is about, and the causes that it may have. */
#ifndef REPORT_KNOWLEDGE_FAILURES_TOPICS_H
#define REPORT_KNOWLEDGE_FAILURES_TOPICS_H

#include <stdbool.h>
#include <stddef.h>

#include "report/knowledge/failures/causes.h"

enum { MOST_CAUSES = 6, MOST_RARE_CAUSES = 3 };

struct topic {
    const char *name;
    const char *finding; /* the id that it is reported under */

    /* Ids, joined by spaces. One of these findings, or one of `finding`, that the loads and calls
     * have led to already is the explanation, and the topic adds none of its own. */
    const char *explained_by;

    const char *headline;
    enum cause_id causes[MOST_CAUSES];    /* the likeliest first */
    enum cause_id rare[MOST_RARE_CAUSES]; /* these are named only where the facts prove them */

    /* What tells the causes apart: a command, or a setting to run with. */
    const char *check, *command, *settings;

    /* A program's own bug gives this message too, so it is reported only with a proved cause. */
    bool needs_proof;
};

/* NULL after the last. */
const struct topic *topic_at(size_t index);

/* NULL for NULL, and for a topic that only another rule explains, such as a wrapper's. */
const struct topic *topic_find(const char *name);

/* The questions of all its causes. */
unsigned topic_asks(const struct topic *topic);

bool topic_is_explained_by(const struct topic *topic, const char *finding);

#endif
