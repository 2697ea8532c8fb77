#include "report/render/report_perfetto.h"

#include "report/base/json_stream.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/render/finding.h"
#include "report/render/spans.h"

/* The format has no hosts, and pids and tids repeat across them and across an exec. So processes
 * and threads are numbered afresh, from one series, and their names carry the real numbers. */
struct writer {
    struct json_stream out;
    int pid, tid, last_id;
    int64_t offset_us;
};

static json_t *event_start(const struct writer *writer, const char *phase, const char *name)
{
    return json_pack("{ss si si so}", "ph", phase, "pid", writer->pid, "tid", writer->tid, "name",
                     json_text(name));
}

static void event_print(struct writer *writer, json_t *event, json_t *arguments)
{
    json_object_set_new(event, "args", arguments);
    json_stream_item(&writer->out, event);
}

/* The format counts in microseconds. */
static json_t *time_json(int64_t offset_us, int64_t ns)
{
    return json_real((double)offset_us + (double)ns / 1000);
}

static void name_print(struct writer *writer, const char *what, const char *name)
{
    event_print(writer, event_start(writer, "M", what), json_pack("{so}", "name", json_text(name)));
}

static json_t *details_json(const struct span *span)
{
    static const char *const units[] = {
        [UNIT_NONE] = "", [UNIT_NANOSECONDS] = " (ns)", [UNIT_BYTES] = " (bytes)"};
    json_t *object = json_pack("{ss}", "state", text_or(span_trouble(span), "done"));
    struct detail details[MOST_DETAILS];
    size_t count = span_details(span, details);
    for (const struct detail *detail = details; detail < details + count; detail++) {
        char label[64];
        snprintf(label, sizeof label, "%s%s", detail->name, units[detail->unit]);
        json_object_set_new(object, label,
                            detail->text ? json_text(detail->text) : json_integer(detail->number));
    }
    return object;
}

static void span_print(struct writer *writer, const struct span *span)
{
    json_t *event = event_start(writer, span->timed ? "X" : "i", span_name(span));
    json_object_set_new(event, "ts", time_json(writer->offset_us, span->start));
    if (span->timed)
        json_object_set_new(event, "dur", time_json(0, span->ns));
    else
        json_object_set_new(event, "s", json_string("t"));
    json_object_set_new(event, "cat", json_string(span_category(span)));
    event_print(writer, event, details_json(span));
}

static void process_print(struct writer *writer, const struct process *process,
                          const span_list *spans)
{
    writer->pid = writer->tid = ++writer->last_id;
    name_print(
        writer, "process_name",
        text_format("%s (%s)", timeline_process_name(process), timeline_process_place(process)));
    name_print(writer, "thread_name", "main thread");
    EACH (span, *spans) {
        if (span->tid == process->pid) {
            writer->tid = writer->pid;
        } else if (span == spans->items || span[-1].tid != span->tid) {
            writer->tid = ++writer->last_id;
            name_print(writer, "thread_name", text_format("thread %d", span->tid));
        }
        span_print(writer, span);
    }
}

static void sampled_print(struct writer *writer, const sampled_row_list *rows)
{
    writer->offset_us = 0;
    EACH (row, *rows) {
        writer->tid = ++writer->last_id;
        if (row == rows->items) {
            writer->pid = writer->tid;
            name_print(writer, "process_name", SAMPLED_TITLE);
        }
        name_print(writer, "thread_name", row->name);
        EACH (span, row->spans)
            span_print(writer, span);
    }
}

/* Findings have no moment of their own, so they are marks at the start. */
static void findings_print(struct writer *writer, const struct diagnosis *diagnosis)
{
    writer->pid = writer->tid = 1;
    json_t *findings = findings_json(&diagnosis->findings);
    for (size_t i = 0; i < diagnosis->findings.count; i++) {
        const struct finding *finding = diagnosis->findings.items[i];
        json_t *event = event_start(writer, "i",
                                    text_format("%s[%s]: %s", severity_names[finding->severity],
                                                finding->rule->id, finding->headline));
        json_object_set_new(event, "ts", json_integer(0));
        json_object_set_new(event, "s", json_string("g"));
        json_object_set_new(event, "cat", json_string("finding"));
        event_print(writer, event, json_incref(json_array_get(findings, i)));
    }
    json_decref(findings);
}

void report_print_perfetto(FILE *stream, const struct diagnosis *diagnosis, bool verbose)
{
    (void)verbose;
    struct writer writer = {
        .out = {stream, .flags = JSON_COMPACT | JSON_ENSURE_ASCII | JSON_TO_THE_NANOSECOND}};
    span_list spans = {0};
    int64_t origin = timeline_origin(diagnosis->trace);
    json_stream_array_open(&writer.out, "traceEvents");
    EACH (each, diagnosis->trace->processes) {
        writer.offset_us = timeline_offset_us(*each, origin);
        spans_list(&spans, *each);
        process_print(&writer, *each, &spans);
    }
    sampled_row_list sampled = sampled_rows(diagnosis->trace, diagnosis->profile, origin);
    sampled_print(&writer, &sampled);
    findings_print(&writer, diagnosis);
    json_stream_array_close(&writer.out);
    json_stream_member(&writer.out, "displayTimeUnit", json_string("ms"));
    json_stream_member(&writer.out, "otherData",
                       json_pack("{ss sI so}", "version", "cudatrace " CUDATRACE_VERSION,
                                 "origin (us since 1970)", (json_int_t)origin, "caveats",
                                 json_text(texts_join(&diagnosis->caveats, " "))));
    json_stream_close(&writer.out);
}
