/* The events that the watcher writes. They belong to the `watch` line before them. */
#include "report/base/json.h"
#include "report/base/text.h"
#include "report/trace/read/builder.h"

/* Sums of times cannot overflow, whatever a damaged trace says. */
static int64_t event_time(const struct json_line *event, const char *name)
{
    const int64_t latest = INT64_MAX / 4, time = event_amount(event, name);
    return time < latest ? time : latest;
}

static void take_watch(struct builder *builder, const struct json_line *event)
{
    builder->watched = builder->functions = (struct map){0};
    builder->watch = *LIST_ADD(builder->trace->watches) = NEW(struct watch);
    *builder->watch = (struct watch){
        .host = event_text(builder, event, "host"),
        .pid = event_number(event, "pid", 0),
        .start_us = event_time(event, "start"),
        .attached = json_line_flag(event, "attached"),
    };
}

static struct watched *watched_of(struct builder *builder, const struct json_line *event,
                                  bool new_image)
{
    int pid = event_number(event, "pid", 0);
    char *key = text_format("%d", pid);
    struct map_entry *entry = map_put(&builder->watched, key);
    memory_free(key);
    if (new_image || !entry->value) {
        entry->value = *LIST_ADD(builder->watch->processes) = NEW(struct watched);
        *(struct watched *)entry->value = (struct watched){builder->watch, .pid = pid};
    }
    return entry->value;
}

static void take_watched(struct builder *builder, const struct json_line *event)
{
    struct watched *watched = watched_of(builder, event, true);
    watched->ppid = event_number(event, "ppid", 0);
    watched->program = event_text(builder, event, "program");
    watched->python = event_text(builder, event, "python");
    watched->obstacle = event_word(event, "obstacle", obstacle_names);
}

static struct watched_lock *last_lock(const struct watched *watched)
{
    return watched->locks.count ? &watched->locks.items[watched->locks.count - 1] : NULL;
}

/* A wait goes by its lock's name, once that is known. */
static void wait_name(struct watched *watched)
{
    const struct watched_lock *lock = last_lock(watched);
    struct watched_span *span =
        watched->spans.count ? &watched->spans.items[watched->spans.count - 1] : NULL;
    if (lock && lock->path && span && span->activity == ACTIVITY_WAIT && span->start == lock->from)
        span->what = lock->path;
}

static void record_take(const struct json_line *event, const struct schema *schema, void *record)
{
    json_t *saved = json_loads(text_or(json_line_nested(event, "seen"), "{}"), 0, NULL);
    schema_load(schema, saved, record);
    json_decref(saved);
}

static void take_compiler_cache(struct builder *builder, const struct json_line *event)
{
    struct watched *watched = watched_of(builder, event, false);
    struct watched_cache *cache = LIST_ADD(watched->caches);
    record_take(event, &cache_use_schema, &cache->use);
    cache->at = event_time(event, "t");
}

/* The sums below are written again as they grow, and the last line holds. A process has few. */
enum { MOST_SUMS = 256 };

static void take_bytecode(struct builder *builder, const struct json_line *event)
{
    struct watched *watched = watched_of(builder, event, false);
    struct bytecode_use use = {0}, *known = NULL;
    record_take(event, &bytecode_use_schema, &use);
    EACH (each, watched->bytecode)
        known = text_equal(each->root, use.root) ? each : known;
    if (known || watched->bytecode.count < MOST_SUMS)
        *(known ? known : LIST_ADD(watched->bytecode)) = use;
}

static void take_recompile(struct builder *builder, const struct json_line *event)
{
    struct watched *watched = watched_of(builder, event, false);
    struct recompile seen = {0}, *known = NULL;
    record_take(event, &recompile_schema, &seen);
    EACH (each, watched->recompiles)
        known = each->id == seen.id ? each : known;
    if (known || watched->recompiles.count < MOST_SUMS)
        *(known ? known : LIST_ADD(watched->recompiles)) = seen;
}

static void take_lock(struct builder *builder, const struct json_line *event)
{
    struct watched *watched = watched_of(builder, event, false);
    struct watched_lock lock = {0}, *last = last_lock(watched);
    record_take(event, &watched_lock_schema, &lock);
    if (!last || last->from != lock.from)
        *LIST_ADD(watched->locks) = lock;
    else if (lock.path)
        *last = lock;
    wait_name(watched);
}

static void take_lock_given_up(struct builder *builder, const struct json_line *event)
{
    struct watched_lock *lock = last_lock(watched_of(builder, event, false));
    if (lock)
        lock->given_up = true;
}

/* A span that goes on is written again from time to time, and its last line holds. */
static void take_span(struct builder *builder, const struct json_line *event)
{
    struct watched *watched = watched_of(builder, event, false);
    int64_t start = event_time(event, "from"), end = event_time(event, "t");
    const struct watched_span *current = watched_current_span(watched);
    if (current && current->start == start)
        watched->spans.count--;
    if (watched->spans.items && watched->spans.count) {
        struct watched_span *last = &watched->spans.items[watched->spans.count - 1];
        last->unfinished = false;
        start = start > last->start + last->ns ? start : last->start + last->ns;
    }
    struct watched_span span = {
        .start = start,
        .ns = end - start,
        .anew_ns = event_time(event, "anew"),
        .activity = event_word(event, "activity", activity_names),
        .compiler = event_text(builder, event, "compiler"),
        .what = event_text(builder, event, "what"),
        .unfinished = json_line_flag(event, "unfinished"),
        .cut = json_line_flag(event, "cut"),
    };
    span.anew_ns = span.anew_ns < span.ns ? span.anew_ns : span.ns;
    if (span.ns > 0 && span.activity && (span.activity != ACTIVITY_COMPILE || span.compiler))
        *LIST_ADD(watched->spans) = span;
    wait_name(watched);
}

static void take_samples(struct builder *builder, const struct json_line *event)
{
    stretches_take(builder, watched_of(builder, event, false), event, event_time(event, "from"),
                   event_time(event, "t"));
}

static void take_source(struct builder *builder, const struct json_line *event)
{
    struct watched *watched = watched_of(builder, event, false);
    record_take(event, &watched_source_schema, LIST_ADD(watched->sources));
}

static void take_stack(struct builder *builder, const struct json_line *event)
{
    struct watched *watched = watched_of(builder, event, false);
    watched->state = event_text(builder, event, "state");
    watched->cpu_share = (double)event_time(event, "cpu") / 100;
    json_t *threads = json_loads(text_or(json_line_nested(event, "threads"), "[]"), 0, NULL);
    json_t *thread, *frame;
    size_t i, j;
    json_array_foreach (threads, i, thread) {
        watched_stack *stack = LIST_ADD(watched->stacks);
        json_array_foreach (thread, j, frame)
            *LIST_ADD(*stack) = (struct watched_frame){
                text_or(json_text_value(json_object_get(frame, "file")), "?"),
                text_or(json_text_value(json_object_get(frame, "function")), "?"),
                json_integer_value(json_object_get(frame, "line")),
            };
    }
    json_decref(threads);
}

static void take_stand(struct builder *builder, const struct json_line *event)
{
    stand_take(watched_of(builder, event, false), event, event_time(event, "t"));
}

static void take_stand_on(struct builder *builder, const struct json_line *event)
{
    stand_go_on(watched_of(builder, event, false), event, event_time(event, "t"));
}

static void take_watch_end(struct builder *builder, const struct json_line *event)
{
    (void)event;
    builder->watch->ended = true;
}

bool take_watch_event(struct builder *builder, enum event_kind kind, const struct json_line *event)
{
    static event_taker *const takers[] = {
        [EVENT_WATCH] = take_watch,         [EVENT_WATCHED] = take_watched,
        [EVENT_SPAN] = take_span,           [EVENT_STACK] = take_stack,
        [EVENT_WATCH_END] = take_watch_end, [EVENT_COMPILER_CACHE] = take_compiler_cache,
        [EVENT_BYTECODE] = take_bytecode,   [EVENT_RECOMPILE] = take_recompile,
        [EVENT_LOCK] = take_lock,           [EVENT_LOCK_GIVEN_UP] = take_lock_given_up,
        [EVENT_FUNCTION] = take_function,   [EVENT_SAMPLES] = take_samples,
        [EVENT_SOURCE] = take_source,       [EVENT_STAND] = take_stand,
        [EVENT_STAND_ON] = take_stand_on,
    };
    if (kind >= COUNT(takers) || !takers[kind])
        return false;
    if (kind != EVENT_WATCH && !builder->watch) {
        builder_add_gap(builder, 1, "the line that starts the profile is missing");
        return true;
    }
    takers[kind](builder, event);
    if (event_time(event, "t") > builder->watch->latest)
        builder->watch->latest = event_time(event, "t");
    return true;
}
