/* This process's events. The first one creates the file. Any thread may call these, holding any
 * lock; they keep errno and never call the loader. */
#ifndef PRELOAD_RECORD_TRACE_H
#define PRELOAD_RECORD_TRACE_H

#include "tracer/format/line.h"

/* The monotonic clock in nanoseconds. */
int64_t trace_now(void);

/* The series that `dlopen` and `call` share. It starts again in a child of fork. */
int64_t trace_next_id(void);

/* Begin a line, add fields with line_string and its like, and write it, which also releases it. */
void trace_begin(struct line *line, enum event_kind kind);
void trace_begin_at(struct line *line, enum event_kind kind, int64_t now);
void trace_write(struct line *line);

/* For lines that a job can make without end. Where there are many, newer ones replace older. */
void trace_write_replaceable(struct line *line);

/* Writes an `env` event if one is due. It goes before each `dlopen` and `call`. */
void trace_note_environment(void);

/* Has the next of those read the values too: a program can change a string that it gave putenv. */
void trace_reread_environment(void);

/* Creates the file now, though there is no event yet. */
void trace_open(void);
bool trace_is_started(void);

/* Ends a trace that has been started, with a `dropped` event. */
void trace_end_early(const char *reason);

void trace_start(int pid, bool heard);
void trace_after_fork(int parent);

#endif
