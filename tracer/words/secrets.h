/* Takes secrets out of a text. It needs no memory of its own, so a signal handler may use it. */
#ifndef TRACER_WORDS_SECRETS_H
#define TRACER_WORDS_SECRETS_H

#include <stddef.h>

enum { MOST_SECRETS = 1024 };

/* Zeroed, it knows only the shapes of secrets. */
struct secrets {
    size_t count;
    struct secret {
        const char *text;
        size_t length;
    } items[MOST_SECRETS];
};

/* Notes the value of NAME=VALUE, which is not copied, if the name is that of a secret. */
void secrets_note(struct secrets *secrets, const char *variable);

/* Puts "***" for each noted value, each credential in a URL, each token of a known shape, and each
 * value that the text itself calls a secret. Returns the new length, which is never greater. */
size_t secrets_remove(const struct secrets *secrets, char *text, size_t length);

#endif
