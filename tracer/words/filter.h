/* Picks what reads as a failure out of all that a process writes to descriptors 1 and 2. The rest
 * passes through a buffer of fixed size. It needs no other memory and makes no system call. */
#ifndef TRACER_WORDS_FILTER_H
#define TRACER_WORDS_FILTER_H

#include "tracer/words/passage.h"
#include "tracer/words/secrets.h"

enum { RECENT_BYTES = 32 << 10 };

struct excerpt {
    const char *text; /* a string of whole lines */
    int descriptor;
    unsigned number; /* the parts of one report share it */
    bool unmarked;   /* only the failure or the traceback that follows speaks for it */
};

struct filter_output {
    void (*keep)(const struct excerpt *excerpt);
    void (*wrote_on)(void); /* much ordinary output has followed what was last kept */
    const struct secrets *(*secrets)(void);
};

/* One descriptor. The places are in `recent`. */
struct voice {
    size_t length, examined; /* the second is where the unfinished line starts */
    size_t spent;            /* nothing before this is looked at again */
    size_t write_line;       /* where the line starts that the present write began in */
    bool line_follows_on;    /* for that line: see struct spoken_line */
    bool is_logged;          /* likewise */
    uint64_t last_write;     /* the filter's `writes` when it last ended a line */
    unsigned number;
    struct passage passage;
    char recent[RECENT_BYTES + SIEVE_SLACK];
};

enum farewell {
    FAREWELL_SUCCESS,
    FAREWELL_FAULT,   /* it had no time to say anything */
    FAREWELL_FAILURE, /* as after a traceback, which exit handlers may follow with anything */
    FAREWELL_GAVE_UP, /* it called exit itself */
};

/* Zero it, and set `output`. */
struct filter {
    const struct filter_output *output;
    unsigned numbers;
    uint64_t writes;   /* those that ended a line */
    uint64_t stale_at; /* that count when what was last kept becomes old news, or 0 */
    bool heard_report; /* one of several lines, such as a traceback */
    struct voice voices[2];
    bool sieve_is_whole;
    struct sieve sieve;
    char line[LONGEST_LINE + 1 + SIEVE_SLACK];
};

/* A write may come in several pieces, between its beginning and its end. */
void filter_begin_write(struct filter *filter, int descriptor);
void filter_add(struct filter *filter, int descriptor, const char *bytes, size_t count);
void filter_end_write(struct filter *filter, int descriptor);

/* The process ends, so no line will be finished. */
void filter_finish(struct filter *filter);

/* After that, for one that failed: keeps its last lines that look like errors, or else its last
 * line on descriptor 2, if that can be the reason which it gave. */
void filter_keep_last_lines(struct filter *filter, enum farewell farewell);

/* Forgets all that was written. */
void filter_reset(struct filter *filter);

#endif
