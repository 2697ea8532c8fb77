/* A trace while it is being read, and the means for each kind of event to add to it. */
#ifndef REPORT_TRACE_READ_BUILDER_H
#define REPORT_TRACE_READ_BUILDER_H

#include "report/base/map.h"
#include "report/trace/json_line.h"
#include "report/trace/trace.h"

struct id_entry {
    int id;
    bool is_call;
    size_t index;
};

struct builder {
    struct trace *trace;
    struct map texts, environments, facts;
    size_t first_of_file; /* in trace->processes */
    const char *file;
    int64_t line;

    /* Of the process whose lines are being read. */
    struct process *process;
    const struct environment *environment;
    LIST(struct id_entry) ids; /* by id */

    /* Of the watch whose lines are being read. */
    struct watch *watch;
    struct map watched;   /* by pid */
    struct map functions; /* by id */
};

void builder_add_gap(struct builder *builder, int64_t count, const char *reason);
void builder_add_id(struct builder *builder, struct id_entry entry);
struct load *builder_load(const struct builder *builder, int id); /* NULL if there is none */
struct call *builder_call(const struct builder *builder, int id);

/* An event's fields. Texts are shared; an amount is never negative; an unknown word is the first.
 */
const char *event_text(struct builder *builder, const struct json_line *event, const char *name);
text_list event_texts(const struct json_line *event, const char *name);
int event_number(const struct json_line *event, const char *name, int fallback);
int64_t event_amount(const struct json_line *event, const char *name);
unsigned event_word(const struct json_line *event, const char *name, const char *const *words);
int64_t event_time_since(const struct json_line *event, int64_t start);

typedef void event_taker(struct builder *builder, const struct json_line *event);
event_taker take_dlopen, take_dlopen_end, take_object, take_redirect, take_dlsym;
event_taker take_call, take_call_end, take_driver, take_gpu, take_cache, take_build;
event_taker take_said, take_crash, take_killed, take_wrote_on;

event_taker take_function;
void stretches_take(struct builder *builder, struct watched *watched, const struct json_line *event,
                    int64_t start, int64_t end);

void stand_take(struct watched *watched, const struct json_line *event, int64_t time);
void stand_go_on(struct watched *watched, const struct json_line *event, int64_t time);

/* False for a line that is not the watcher's. */
bool take_watch_event(struct builder *builder, enum event_kind kind, const struct json_line *event);

#endif
