#include "report/render/spans.h"

#include <math.h>

#include "report/base/path.h"
#include "report/base/text.h"

static void span_add(span_list *spans, const struct process *process, struct span span,
                     bool unfinished)
{
    if (unfinished)
        span.ns = process->latest > span.start ? process->latest - span.start : 0;
    span.timed = span.ns != NOT_KNOWN;
    span.ns = span.timed ? span.ns : 0;
    span.tid = span.tid ? span.tid : process->pid;
    *LIST_ADD(*spans) = span;
}

static int compare_spans(const void *a, const void *b)
{
    const struct span *x = a, *y = b;
    if (x->tid != y->tid)
        return x->tid < y->tid ? -1 : 1;
    if (x->start != y->start)
        return x->start < y->start ? -1 : 1;
    return (x->ns < y->ns) - (x->ns > y->ns);
}

/* Calls on one thread nest by nature, unless lines were lost. Viewers drop what does not. */
static void spans_nest(span_list *spans)
{
    LIST(int64_t) ends = {0};
    EACH (span, *spans) {
        if (span > spans->items && span[-1].tid != span->tid)
            ends.count = 0;
        while (ends.count && ends.items[ends.count - 1] <= span->start)
            ends.count--;
        if (ends.count && span->start + span->ns > ends.items[ends.count - 1])
            span->ns = ends.items[ends.count - 1] - span->start;
        span->depth = (int)ends.count;
        *LIST_ADD(ends) = span->start + span->ns;
    }
    memory_free(ends.items);
}

void spans_list(span_list *spans, const struct process *process)
{
    spans->count = 0;
    EACH (load, process->loads)
        span_add(spans, process, (struct span){load, NULL, load->start, load->ns, .tid = load->tid},
                 load->outcome == OUTCOME_UNFINISHED);
    struct timed_calls timed_calls = timed_calls_take(process);
    EACH (each, timed_calls) {
        const struct call *call = each->call;
        struct span span = {NULL,
                            call,
                            call->start,
                            call->ns,
                            call->tid,
                            .method = each->method,
                            .waited = each->waited};
        span_add(spans, process, span, call->ns == NOT_KNOWN);
    }
    memory_free(timed_calls.items);
    LIST_SORT(*spans, compare_spans);
    spans_nest(spans);
}

static void sampled_add(span_list *spans, int64_t offset_us, struct span span)
{
    const int64_t farthest_us = INT64_MAX / 4000;
    span.start += (offset_us < 0 ? 0 : offset_us < farthest_us ? offset_us : farthest_us) * 1000;
    span.timed = span.sampled = true;
    *LIST_ADD(*spans) = span;
}

static int64_t nanoseconds(double seconds)
{
    return (int64_t)(fmin(seconds, 1e9) * 1e9);
}

sampled_row_list sampled_rows(const struct trace *trace, const struct profile *profile,
                              int64_t origin)
{
    sampled_row_list rows = {0};
    if (!profile || !profile->pieces.count)
        return rows;
    struct sampled_row *row = LIST_ADD(rows);
    row->name = "whole job";
    EACH (piece, profile->pieces)
        sampled_add(&row->spans, profile->origin_us - origin,
                    (struct span){.start = nanoseconds(piece->start),
                                  .ns = nanoseconds(piece->end) - nanoseconds(piece->start),
                                  .activity = piece->row->activity,
                                  .subject = piece->row->what});
    EACH (watch, trace->watches)
        EACH (each, (*watch)->processes) {
            if (!(*each)->spans.count)
                continue;
            row = LIST_ADD(rows);
            row->name = text_format("pid %d", (*each)->pid);
            EACH (span, (*each)->spans)
                sampled_add(&row->spans, (*watch)->start_us - origin,
                            (struct span){.start = span->start,
                                          .ns = span->ns,
                                          .activity = span->activity,
                                          .subject = watched_span_subject(span),
                                          .unfinished = span->unfinished || span->cut});
        }
    /* The job's row alone would only repeat its calls. */
    rows.count = rows.count > 1 ? rows.count : 0;
    return rows;
}

const char *span_name(const struct span *span)
{
    if (span->sampled)
        return text_trim(
            text_format("%s %s", activity_names[span->activity], text_or(span->subject, "")));
    if (span->call)
        return span->call->kind == CALL_DRIVER_COMPILER ? "driver's compiler"
                                                        : span->call->function;
    return text_or(path_base(text_or(span->load->requested, span->load->path)), "dlopen(NULL)");
}

const char *activity_category(enum activity activity)
{
    return activity == ACTIVITY_GPU_START ? "gpu" : activity_names[activity];
}

const char *span_category(const struct span *span)
{
    if (span->sampled)
        return activity_category(span->activity);
    return span->load ? "load" : span->method ? "compile" : "gpu";
}

const char *span_trouble(const struct span *span)
{
    if (span->sampled)
        return span->unfinished ? "unfinished" : NULL;
    if (span->load ? span->load->outcome == OUTCOME_UNFINISHED : span->call->ns == NOT_KNOWN)
        return "unfinished";
    /* A miss with no error only asked whether the library was loaded already. */
    bool failed = span->call ? span->call->result != 0
                             : span->load->outcome == OUTCOME_FAILED &&
                                   (span->load->error || span->load->needed);
    return failed ? "failed" : NULL;
}

static size_t known_keep(struct detail *known, const struct detail *details, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count && kept < MOST_DETAILS; i++)
        if (details[i].text || details[i].number > 0)
            known[kept++] = details[i];
    return kept;
}

static size_t load_details(const struct load *load, struct detail *known)
{
    const struct detail details[] = {
        {"requested", .text = load->requested},
        {"by", .text = load->requester},
        {"via", .text = load->needed ? "needed" : "dlopen"},
        {"outcome", .text = outcome_names[load->outcome]},
        {"redirect", .text = load->blocked      ? "blocked"
                             : load->redirected ? "redirected"
                                                : NULL},
        {"path", .text = load->real},
        {"error", .text = load->error},
        {"repeats", .number = load->count - 1},
        {"time in repeats", .number = load->repeat_ns, UNIT_NANOSECONDS},
    };
    return known_keep(known, details, COUNT(details));
}

static size_t call_details(const struct span *span, struct detail *known)
{
    const struct call *call = span->call;
    const char *basis = span->method == METHOD_COMPILER ? "measured" : "inferred";
    const struct detail details[] = {
        {"kind", .text = call_kind_names[call->kind]},
        {"compiling", .text = span->method ? basis : NULL},
        {"waited", .text = span->waited ? "with an idle thread" : NULL},
        {"compiler", .text = call->compiler},
        {"code of", .text = call->owner},
        {"defined in", .text = call->library},
        {"images", .text = call->images},
        {"fit", .text = call->fit},
        {"PTX", .number = call->ptx_bytes, UNIT_BYTES},
        {"processor time", .number = call->cpu_ns, UNIT_NANOSECONDS},
        {"result", .text = call->result ? text_format("%d", call->result) : NULL},
        {"repeats", .number = call->count - 1},
        {"time in repeats", .number = call->repeat_ns, UNIT_NANOSECONDS},
    };
    return known_keep(known, details, COUNT(details));
}

size_t span_details(const struct span *span, struct detail details[MOST_DETAILS])
{
    if (span->sampled)
        return known_keep(details, &(struct detail){"seen by", .text = "sampling from outside"}, 1);
    return span->load ? load_details(span->load, details) : call_details(span, details);
}

/* A process whose first line was lost has no start, and is drawn from the origin. */
int64_t timeline_origin(const struct trace *trace)
{
    EACH (each, trace->processes)
        if ((*each)->start_us)
            return (*each)->start_us;
    return 0;
}

int64_t timeline_offset_us(const struct process *process, int64_t origin)
{
    return process->start_us > origin ? process->start_us - origin : 0;
}

const char *timeline_process_name(const struct process *process)
{
    const char *program = process->argv.count ? process->argv.items[0] : process->exe;
    program = text_or(path_base(program), "unknown program");
    return process->rank == NOT_KNOWN ? program
                                      : text_format("rank %d: %s", process->rank, program);
}

const char *timeline_process_place(const struct process *process)
{
    return text_format("pid %d on %s", process->pid, text_or(process->host, "an unknown host"));
}
