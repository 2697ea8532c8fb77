/* Builds one line of the trace. A short line needs no memory beyond the structure itself,
 * and a long one does without malloc. */
#ifndef TRACER_FORMAT_LINE_H
#define TRACER_FORMAT_LINE_H

#include "tracer/format/event.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct line {
    char *text; /* not terminated */
    size_t length, capacity;
    bool failed; /* memory ran out */
    char room[768];
};

void line_begin(struct line *line, enum event_kind kind, int pid, int tid, int64_t time);

/* Inside an array the key is NULL. A NULL string and a false flag are left out. */
void line_string(struct line *line, const char *key, const char *value);
void line_number(struct line *line, const char *key, int64_t value);
void line_flag(struct line *line, const char *key, bool value);

/* Around the members of an array, '[' and ']', or of an object, '{' and '}'. */
void line_open(struct line *line, const char *key, char bracket);
void line_close(struct line *line, char bracket);

/* Adds the closing brace and the newline. False if the line is incomplete. */
bool line_end(struct line *line);
void line_release(struct line *line);

#endif
