/* Finds the lines that hold any of some hundred texts, at a cost that does not grow with their
 * number. It looks at six bytes at a time, and compares only where those are part of a text. */
#ifndef TRACER_WORDS_SIEVE_H
#define TRACER_WORDS_SIEVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SIEVE_STEP = 6,
    SIEVE_SHORTEST = 2 * SIEVE_STEP - 1, /* a shorter text could lie across two samples */
    SIEVE_SLACK = 8,                     /* bytes that may be read past the end of the lines */
    SIEVE_ROWS = 1024,
    SIEVE_MARK_BITS = 17,
    SIEVE_CHAIN_BITS = 10,
};

/* Zeroed, it finds nothing. */
struct sieve {
    size_t count, messages; /* the rows of the table of messages come first */
    uint64_t marks[(1 << SIEVE_MARK_BITS) / 64];
    uint16_t chains[1 << SIEVE_CHAIN_BITS];
    struct sieve_row {
        const char *key, *also;
        uint16_t next[SIEVE_STEP], length;
    } rows[SIEVE_ROWS];
};

/* Every row of messages.def that is not noise. Call it first. */
void sieve_add_messages(struct sieve *sieve);
void sieve_add(struct sieve *sieve, const char *key);

/* The start of the first line that holds one, or NULL. The last line ends with a newline. */
const char *sieve_find(const struct sieve *sieve, const char *lines, const char *end);
bool sieve_finds_message(const struct sieve *sieve, const char *lines, const char *end);

#endif
