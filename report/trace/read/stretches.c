/* The `function` and `samples` events. */
#include "report/base/json.h"
#include "report/base/text.h"
#include "report/knowledge/python_files.h"
#include "report/trace/read/builder.h"

/* The watcher writes far less. A damaged line must not make each of its parts copy a long path. */
enum { DEEPEST_PATH = 128 };

static const char *member_text(const json_t *object, const char *name)
{
    return json_text_value(json_object_get(object, name));
}

static unsigned member_word(const json_t *object, const char *name, const char *const *words)
{
    int index = text_index(words, text_or(json_string_value(json_object_get(object, name)), ""));
    return index < 0 ? 0 : (unsigned)index;
}

/* A line that was lost leaves a gap in the ids, so they are looked up and not counted. */
static const struct python_function *function_of(const struct builder *builder, const json_t *id)
{
    char key[24];
    snprintf(key, sizeof key, "%lld", (long long)json_integer_value(id));
    return map_get(&builder->functions, key);
}

void take_function(struct builder *builder, const struct json_line *event)
{
    json_t *code = json_line_value(event, "code");
    struct python_function *function = NEW(struct python_function);
    function->file = text_or(member_text(code, "file"), "?");
    function->function = text_or(member_text(code, "function"), "?");
    function->package = text_or(member_text(code, "package"), python_file_package(function->file));
    map_put(&builder->functions, text_format("%d", event_number(event, "id", 0)))->value = function;
    json_decref(code);
}

static void path_take(const struct builder *builder, struct watched_stretch *stretch,
                      const json_t *part, const struct watched_stretch *before)
{
    json_int_t shared = json_integer_value(json_object_get(part, "shared"));
    for (size_t i = 0; (json_int_t)i < shared && i < before->path.count; i++)
        *LIST_ADD(stretch->path) = before->path.items[i];
    size_t i;
    const json_t *id;
    json_array_foreach (json_object_get(part, "path"), i, id) {
        const struct python_function *function = function_of(builder, id);
        if (function && stretch->path.count < DEEPEST_PATH)
            *LIST_ADD(stretch->path) = function;
    }
}

void stretches_take(struct builder *builder, struct watched *watched, const struct json_line *event,
                    int64_t start, int64_t end)
{
    struct watched_stretch before = {0};
    if (watched->stretches.count) {
        const struct watched_stretch *last =
            &watched->stretches.items[watched->stretches.count - 1];
        start = start > last->start + last->ns ? start : last->start + last->ns;
    }
    json_t *parts = json_line_value(event, "parts"), *part;
    size_t i;
    json_array_foreach (parts, i, part) {
        json_int_t us = json_integer_value(json_object_get(part, "us"));
        struct watched_stretch stretch = {
            .start = start,
            .ns = us < 0                       ? 0
                  : us <= (end - start) / 1000 ? us * 1000
                                               : end - start,
            .activity = member_word(part, "activity", activity_names),
            .state = member_word(part, "state", thread_state_names),
            .what = member_text(part, "what"),
            .owner = function_of(builder, json_object_get(part, "owner")),
        };
        path_take(builder, &stretch, part, &before);
        before = stretch;
        if (stretch.ns > 0) {
            *LIST_ADD(watched->stretches) = stretch;
            start += stretch.ns;
        }
    }
    json_decref(parts);
}
