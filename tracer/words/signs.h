/* What a single line looks like. Each is a string without colours. */
#ifndef TRACER_WORDS_SIGNS_H
#define TRACER_WORDS_SIGNS_H

#include "tracer/words/sieve.h"

/* The kinds of line with which a report of several lines begins, or is first recognised. */
enum opening {
    OPENS_NOTHING,
    OPENS_TRACEBACK,
    OPENS_GROUP,
    OPENS_LINK,   /* the sentence between two exceptions of a chain */
    OPENS_SYNTAX, /* the last line of a report that has no heading */
    OPENS_DUMP,
    OPENS_TERMINATE,
    OPENS_PANIC,
};

void signs_add_openings(struct sieve *sieve);

/* `prefix` becomes the length of what stands before the report's own words. */
enum opening sign_opening(const char *line, size_t *prefix);

/* Whether the line tells what became of the traceback that follows it. */
bool sign_leads_in(const char *line);

/* These take a line without its prefix. */
bool sign_is_blank(const char *body);
bool sign_is_exception(const char *body);
bool sign_names_frame(const char *body);
bool sign_is_among_frames(const char *body);
bool sign_shows_variables(const char *body);
bool sign_is_of_dump(const char *body);

bool sign_has_log_level(const char *text);

/* A record of a log that is below a warning, or an indented detail such as a warning's source. */
bool sign_is_routine(const char *line);
bool sign_looks_like_error(const char *line, int descriptor);

#endif
