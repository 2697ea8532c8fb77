/* The messages with which a job's start ends. The preloaded library keeps the lines that hold one,
 * and the command explains them. */
#ifndef TRACER_WORDS_MESSAGES_H
#define TRACER_WORDS_MESSAGES_H

#include <stddef.h>

enum message_role {
    ROLE_CAUSE,
    ROLE_WRAPPER, /* it only says that something else failed */
    ROLE_CASCADE, /* it is what the failure of another process looks like from outside */
    ROLE_NOISE,   /* healthy jobs print it too */
};

struct message {
    enum message_role role;
    const char *topic;    /* what it is about; several wordings share one */
    const char *fragment; /* a line must hold this, letter for letter, */
    const char *also;     /* and this too, unless it is NULL */
};

/* Of several rows that match a line, the earlier counts. */
extern const struct message messages[];
extern const size_t message_count;

#endif
