#include "report/render/html/timeline.h"

#include "report/base/map.h"
#include "report/base/path.h"
#include "report/base/quote.h"
#include "report/base/units.h"
#include "report/diagnose/rules/wording/peers.h"
#include "report/render/html/flame.h"
#include "report/render/spans.h"
#include "tracer/gpu/catalog.h"

enum { MOST_PROCESSES = 16, MOST_SPANS = 16000, MOST_SAMPLED_IN_ROW = 1000 };
enum { MOST_FLAMES = 64, MOST_BARS = 24000, MOST_BARS_IN_ROW = 4000 };

struct track {
    const struct process *process;
    size_t alike;    /* the others of its cohort, if they are not drawn */
    int64_t busy_ns; /* in loads and calls */
    bool troubled;
};
typedef LIST(struct track) track_list;

/* Most texts recur, so spans hold their places in one array. */
struct drawing {
    json_t *texts;
    struct map places;
    int64_t origin;
    size_t spans_left_out, bars_left_out;
};

/* A dependency takes no time of its own, and hundreds of marks would hide the few that matter. */
static bool is_drawn(const struct span *span)
{
    return span->timed || !span->load->needed || span_trouble(span) ||
           catalog_find(span_name(span));
}

/* Gives how many of the cohort's members have anything to draw. */
static size_t members_add(track_list *tracks, const struct cohort *cohort, span_list *spans)
{
    size_t before = tracks->count;
    EACH (member, cohort->members) {
        struct track track = {*member, .troubled = ending_failed(&(*member)->ending)};
        bool any = false;
        spans_list(spans, *member);
        EACH (span, *spans) {
            any = any || is_drawn(span);
            track.busy_ns += span->depth == 0 ? span->ns : 0;
        }
        if (any)
            *LIST_ADD(*tracks) = track;
    }
    return tracks->count - before;
}

static int compare_by_time(const void *a, const void *b)
{
    const struct track *x = a, *y = b;
    return (x->busy_ns < y->busy_ns) - (x->busy_ns > y->busy_ns);
}

static int compare_by_oddness(const void *a, const void *b)
{
    const struct track *x = a, *y = b;
    if (x->troubled != y->troubled)
        return y->troubled - x->troubled;
    return (x->alike > y->alike) - (x->alike < y->alike);
}

static int compare_by_place(const void *a, const void *b)
{
    const struct process *x = ((const struct track *)a)->process;
    const struct process *y = ((const struct track *)b)->process;
    if (x->rank != y->rank)
        return x->rank < y->rank ? -1 : 1;
    return (x->start_us > y->start_us) - (x->start_us < y->start_us);
}

/* Every process of a small job. In a large one the slowest member stands for its cohort, and of too
 * many cohorts the slowest is kept, then those that failed, then the smallest. */
static track_list tracks_choose(const struct diagnosis *diagnosis, size_t *drawable)
{
    track_list all = {0}, folded = {0};
    span_list spans = {0};
    EACH (cohort, diagnosis->cohorts) {
        size_t count = members_add(&all, cohort, &spans);
        if (!count)
            continue;
        list_sort(all.items + all.count - count, count, sizeof *all.items, compare_by_time);
        struct track slowest = all.items[all.count - count];
        slowest.alike = count - 1;
        *LIST_ADD(folded) = slowest;
    }
    *drawable = all.count;
    track_list chosen = all.count <= MOST_PROCESSES ? all : folded;
    if (chosen.count > MOST_PROCESSES) {
        LIST_SORT(chosen, compare_by_time);
        list_sort(chosen.items + 1, chosen.count - 1, sizeof *chosen.items, compare_by_oddness);
        chosen.count = MOST_PROCESSES;
    }
    LIST_SORT(chosen, compare_by_place);
    return chosen;
}

static json_t *shown_text(const char *text)
{
    return json_text(quote_terminal(text));
}

static json_int_t text_place(struct drawing *drawing, const char *text)
{
    struct map_entry *entry = map_put(&drawing->places, text);
    if (!entry->value) {
        json_array_append_new(drawing->texts, shown_text(text));
        entry->value = (void *)(uintptr_t)json_array_size(drawing->texts);
    }
    return (json_int_t)(uintptr_t)entry->value - 1;
}

static const char *detail_text(const struct detail *detail)
{
    if (detail->unit == UNIT_NANOSECONDS)
        return units_duration(units_seconds(detail->number));
    if (detail->unit == UNIT_BYTES)
        return units_bytes((uint64_t)detail->number);
    return detail->text ? detail->text : text_format("%lld", (long long)detail->number);
}

static const char *span_title(const struct span *span)
{
    const char *owner = span->call ? path_base(span->call->owner) : NULL;
    return owner ? text_format("%s for %s", span_name(span), owner) : span_name(span);
}

/* [start, length or null, depth, name, category, trouble, [[detail's name, its text]...]] */
static json_t *span_json(struct drawing *drawing, const struct span *span)
{
    struct detail details[MOST_DETAILS];
    size_t count = span_details(span, details);
    json_t *pairs = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(pairs, json_pack("[II]", text_place(drawing, details[i].name),
                                               text_place(drawing, detail_text(&details[i]))));
    return json_pack("[IoiIIIo]", (json_int_t)span->start,
                     span->timed ? json_integer(span->ns) : json_null(), span->depth,
                     text_place(drawing, span_title(span)),
                     text_place(drawing, span_category(span)),
                     text_place(drawing, text_or(span_trouble(span), "")), pairs);
}

static int compare_by_weight(const void *a, const void *b)
{
    const struct span *x = *(struct span *const *)a, *y = *(struct span *const *)b;
    if (!span_trouble(x) != !span_trouble(y))
        return span_trouble(x) ? -1 : 1;
    return (x->ns < y->ns) - (x->ns > y->ns);
}

static int compare_addresses(const void *a, const void *b)
{
    const struct span *x = *(struct span *const *)a, *y = *(struct span *const *)b;
    return (x > y) - (x < y);
}

typedef LIST(struct span *) span_selection;

/* Of more spans than `most`, those in trouble and the longest are kept. */
static span_selection spans_keep(struct drawing *drawing, const span_list *spans, size_t most)
{
    span_selection kept = {0};
    EACH (span, *spans)
        if (is_drawn(span))
            *LIST_ADD(kept) = span;
    if (kept.count > most) {
        LIST_SORT(kept, compare_by_weight);
        drawing->spans_left_out += kept.count - most;
        kept.count = most;
        LIST_SORT(kept, compare_addresses);
    }
    return kept;
}

static json_t *threads_json(struct drawing *drawing, const struct process *process, size_t most)
{
    span_list spans = {0};
    spans_list(&spans, process);
    span_selection kept = spans_keep(drawing, &spans, most);
    json_t *threads = json_array(), *array = NULL;
    EACH (each, kept) {
        int tid = (*each)->tid;
        if (each == kept.items || each[-1]->tid != tid) {
            const char *name = tid == process->pid ? "main thread" : text_format("thread %d", tid);
            json_array_append_new(
                threads, json_pack("{ss so}", "name", name, "spans", array = json_array()));
        }
        json_array_append_new(array, span_json(drawing, *each));
    }
    return threads;
}

static json_t *track_json(struct drawing *drawing, const struct track *track, size_t most_spans)
{
    const struct process *process = track->process;
    const char *place = timeline_process_place(process);
    if (track->alike)
        place = text_format("%s, the slowest of %zu alike", place, track->alike + 1);
    return json_pack("{so so sI sI so}", "name", shown_text(timeline_process_name(process)),
                     "place", shown_text(place), "startUs",
                     (json_int_t)timeline_offset_us(process, drawing->origin), "lifeNs",
                     (json_int_t)process->latest, "threads",
                     threads_json(drawing, process, most_spans));
}

static const char *states_text(const struct flame_bar *bar)
{
    text_list parts = {0};
    for (int state = THREAD_STATE_COUNT; state-- > 0;)
        if (bar->state_ns[state])
            texts_add(&parts, text_format("%s %s", wording_occupation(ACTIVITY_OTHER, state, NULL),
                                          units_duration(units_seconds(bar->state_ns[state]))));
    return texts_join(&parts, ", ");
}

/* In the form of span_json(). */
static json_t *bar_json(struct drawing *drawing, const struct flame_bar *bar)
{
    json_t *pairs =
        json_pack("[[II]]", text_place(drawing, "thread"), text_place(drawing, states_text(bar)));
    if (bar->function)
        json_array_append_new(pairs, json_pack("[II]", text_place(drawing, "file"),
                                               text_place(drawing, bar->function->file)));
    bool own = bar->function && !bar->activity && python_function_is_users(bar->function);
    return json_pack("[IIiIIIo]", (json_int_t)bar->start, (json_int_t)bar->ns, bar->depth,
                     text_place(drawing, bar->name),
                     text_place(drawing, own ? "own" : activity_category(bar->activity)),
                     text_place(drawing, ""), pairs);
}

/* The first row is that of a late rank if there is one, so it keeps its detail among many. */
static json_t *flames_json(struct drawing *drawing, const flame_row_list *rows)
{
    json_t *threads = json_array();
    int64_t end = 0;
    size_t share = MOST_BARS / rows->count;
    EACH (row, *rows) {
        size_t most = row == rows->items || share > MOST_BARS_IN_ROW ? MOST_BARS_IN_ROW : share;
        flame_bar_list bars =
            flame_bars(row->watched, drawing->origin, most, &drawing->bars_left_out);
        json_t *array = json_array();
        EACH (bar, bars) {
            json_array_append_new(array, bar_json(drawing, bar));
            end = bar->start + bar->ns > end ? bar->start + bar->ns : end;
        }
        json_array_append_new(threads,
                              json_pack("{so so sb so}", "name", shown_text(row->name), "remark",
                                        json_text(row->remark), "flame", true, "spans", array));
        memory_free(bars.items);
    }
    return json_pack("{ss ss si sI so}", "name", "Python's calls", "place",
                     "sampled; calls that alternate quickly are added up", "startUs", 0, "lifeNs",
                     (json_int_t)end, "threads", threads);
}

/* The subject of an import, of a wait for peers and of other work changes many times a second, and
 * the flames show it better. */
static span_list phases_join(const span_list *spans)
{
    enum { GAP_NS = 1000000 };
    span_list joined = {0};
    EACH (span, *spans) {
        struct span *last = joined.count ? &joined.items[joined.count - 1] : NULL;
        bool same = last && text_equal(text_or(last->subject, ""), text_or(span->subject, ""));
        if (last && last->activity == span->activity &&
            span->start - (last->start + last->ns) < GAP_NS &&
            (same || span->activity <= ACTIVITY_IMPORT)) {
            last->ns = span->start + span->ns - last->start;
            last->subject = same ? last->subject : NULL;
        } else {
            *LIST_ADD(joined) = *span;
        }
    }
    return joined;
}

/* The job's row says it all for one process, and so do the flames for each. */
static json_t *sampled_json(struct drawing *drawing, sampled_row_list rows, bool has_flames)
{
    json_t *threads = json_array();
    int64_t end = 0;
    rows.count = rows.count == 2 || has_flames ? 1 : rows.count;
    for (size_t i = 0; i < rows.count; i++) {
        const struct sampled_row *row = &rows.items[i];
        if (i > MOST_PROCESSES) {
            drawing->spans_left_out += row->spans.count;
            continue;
        }
        json_t *array = json_array();
        span_list spans = has_flames ? phases_join(&row->spans) : row->spans;
        span_selection kept = spans_keep(drawing, &spans, MOST_SAMPLED_IN_ROW);
        EACH (each, kept) {
            json_array_append_new(array, span_json(drawing, *each));
            end = (*each)->start + (*each)->ns > end ? (*each)->start + (*each)->ns : end;
        }
        json_array_append_new(threads, json_pack("{ss so}", "name", row->name, "spans", array));
    }
    return json_pack("{ss ss si sI so}", "name", SAMPLED_TITLE, "place", "sampled from outside",
                     "startUs", 0, "lifeNs", (json_int_t)end, "threads", threads);
}

json_t *timeline_model(const struct diagnosis *diagnosis)
{
    size_t drawable;
    track_list tracks = tracks_choose(diagnosis, &drawable);
    int64_t origin = timeline_origin(diagnosis->trace);
    sampled_row_list sampled = sampled_rows(diagnosis->trace, diagnosis->profile, origin);
    size_t all_flames;
    flame_row_list flames = flame_rows(diagnosis, MOST_FLAMES, &all_flames);
    if (!tracks.count && !sampled.count && !flames.count)
        return json_null();
    struct drawing drawing = {json_array(), .origin = origin};
    json_t *processes = json_array();
    if (sampled.count)
        json_array_append_new(processes, sampled_json(&drawing, sampled, flames.count));
    if (flames.count)
        json_array_append_new(processes, flames_json(&drawing, &flames));
    EACH (track, tracks)
        json_array_append_new(processes, track_json(&drawing, track, MOST_SPANS / tracks.count));

    text_list omissions = {0};
    if (drawable > tracks.count)
        texts_add(&omissions,
                  text_format("%zu of %zu processes", drawable - tracks.count, drawable));
    if (drawing.spans_left_out)
        texts_add(&omissions, text_format("the %zu shortest calls", drawing.spans_left_out));
    text_list flame_omissions = {0};
    if (all_flames > flames.count)
        texts_add(&flame_omissions, text_format("%zu of %zu ranks and processes",
                                                all_flames - flames.count, all_flames));
    if (drawing.bars_left_out)
        texts_add(&flame_omissions, text_format("the %zu shortest", drawing.bars_left_out));
    return json_pack("{s{so so} ss ss sb}", "data", "texts", drawing.texts, "processes", processes,
                     "omissions", texts_join_prose(&omissions), "flame_omissions",
                     texts_join_prose(&flame_omissions), "flames", flames.count > 0);
}
