/* Turns the lines of a trace into processes. */
#ifndef REPORT_TRACE_READ_EVENTS_H
#define REPORT_TRACE_READ_EVENTS_H

#include "report/trace/read/builder.h"

void events_take(struct builder *builder, enum event_kind kind, const struct json_line *event);

/* Ends the current process, as at the end of a file. */
void events_close(struct builder *builder);

/* Gives the facts to the processes of their host that have none, from `first` on. */
void events_bind_facts(struct trace *trace, const struct gathered *gathered, size_t first);

#endif
