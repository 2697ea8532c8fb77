/* Joins samples into spans, and writes the watcher's lines of the trace. */
#ifndef REPORT_WATCH_PROCESS_SPAN_LOG_H
#define REPORT_WATCH_PROCESS_SPAN_LOG_H

#include "report/base/json.h"
#include "report/watch/process/member.h"
#include "tracer/format/line.h"

struct span_log {
    int file;
    int64_t lines, bytes;
    struct function_place *functions; /* those that the trace has; sample_log.c allocates it */
    size_t function_count;
};

/* A length of time below which detail is not written. It grows as the trace does. */
int64_t span_log_coarsen(const struct span_log *log, int64_t ns);

/* Ends, writes and releases the line. After a failure nothing more is written. */
void span_log_write(struct span_log *log, struct line *line);

/* Writes and releases what was seen of a member, unless that is what `*written` is the hash of. */
void span_log_record(struct span_log *log, struct member *member, enum event_kind kind, int64_t now,
                     json_t *seen, uint64_t *written);

/* Writes the line about the member's image, once. */
void span_log_announce(struct span_log *log, struct member *member);

/* When a change that is seen `now` took place: halfway from the sample before. */
int64_t span_log_change_time(const struct member *member, int64_t now);

/* The member was seen `doing` this. */
void span_log_sample(struct span_log *log, struct member *member, const struct doing *doing,
                     int64_t now);

enum span_end { SPAN_DONE, SPAN_UNFINISHED, SPAN_CUT };

void span_log_close(struct span_log *log, struct member *member, int64_t end, enum span_end how);

#endif
