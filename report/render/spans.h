/* A process's loads and GPU calls as stretches of time, for the views that draw them. */
#ifndef REPORT_RENDER_SPANS_H
#define REPORT_RENDER_SPANS_H

#include "report/jit/profile.h"
#include "report/jit/timed_calls.h"

enum { MOST_DETAILS = 16 };

struct span {
    const struct load *load; /* one of these two, or neither for a sampled span */
    const struct call *call;
    int64_t start, ns; /* an unfinished one lasts as long as its process is known to have lived */
    int tid;
    int depth;                 /* how many spans enclose it */
    enum timing_method method; /* that it compiled */
    bool waited;
    bool timed; /* otherwise only its moment is known, and `ns` is 0 */
    bool sampled;
    enum activity activity; /* of a sampled span, */
    const char *subject;
    bool unfinished;
};
typedef LIST(struct span) span_list;

/* Refills the list, by thread and then by time. Spans of one thread nest strictly. */
void spans_list(span_list *spans, const struct process *process);

/* What the watcher saw: the job as a whole, and then each process. Times count from `origin`. */
struct sampled_row {
    const char *name;
    span_list spans;
};
typedef LIST(struct sampled_row) sampled_row_list;
sampled_row_list sampled_rows(const struct trace *trace, const struct profile *profile,
                              int64_t origin);

#define SAMPLED_TITLE "where the time went"

const char *activity_category(enum activity activity); /* one of those of span_category() */
const char *span_name(const struct span *span);
const char *span_category(const struct span *span); /* "load", "gpu", or an activity's name */
const char *span_trouble(const struct span *span);  /* "failed", "unfinished" or NULL */

/* A fact about a span: a text, or if that is NULL, a number. */
struct detail {
    const char *name, *text;
    int64_t number;
    enum { UNIT_NONE, UNIT_NANOSECONDS, UNIT_BYTES } unit;
};

/* Gives how many are known. */
size_t span_details(const struct span *span, struct detail details[MOST_DETAILS]);

/* The moment, in microseconds since 1970, from which a view counts time. */
int64_t timeline_origin(const struct trace *trace);
int64_t timeline_offset_us(const struct process *process, int64_t origin);

/* "rank 3: python", or "python" */
const char *timeline_process_name(const struct process *process);

/* "pid 4711 on node12" */
const char *timeline_process_place(const struct process *process);

#endif
