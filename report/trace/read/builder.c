#include "report/trace/read/builder.h"

#include "report/base/text.h"

const char *event_text(struct builder *builder, const struct json_line *event, const char *name)
{
    const char *text = json_line_text(event, name);
    return text ? map_put(&builder->texts, text)->key : NULL;
}

text_list event_texts(const struct json_line *event, const char *name)
{
    text_list texts = {0};
    json_t *array = json_line_value(event, name);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            texts_add(&texts, json_text_value(json_array_get(array, i)));
    json_decref(array);
    return texts;
}

int event_number(const struct json_line *event, const char *name, int fallback)
{
    return (int)json_line_number(event, name, fallback);
}

int64_t event_amount(const struct json_line *event, const char *name)
{
    int64_t number = json_line_number(event, name, 0);
    return number > 0 ? number : 0;
}

unsigned event_word(const struct json_line *event, const char *name, const char *const *words)
{
    int index = text_index(words, json_line_text(event, name));
    return index < 0 ? 0 : (unsigned)index;
}

int64_t event_time_since(const struct json_line *event, int64_t start)
{
    return event_amount(event, "t") >= start ? event_amount(event, "t") - start : 0;
}

void builder_add_gap(struct builder *builder, int64_t count, const char *reason)
{
    reason = map_put(&builder->texts, reason)->key;
    for (size_t i = builder->trace->gaps.count;
         i-- > 0 && builder->trace->gaps.items[i].file == builder->file;)
        if (builder->trace->gaps.items[i].reason == reason) {
            builder->trace->gaps.items[i].count++;
            return;
        }
    *LIST_ADD(builder->trace->gaps) = (struct gap){builder->file, builder->line, count, reason};
}

/* Threads write their ids nearly in order, so a new one belongs at or near the end. */
void builder_add_id(struct builder *builder, struct id_entry entry)
{
    enum { FURTHEST = 4096 };
    struct id_entry *at = LIST_ADD(builder->ids);
    for (int moved = 0; at > builder->ids.items && at[-1].id > entry.id && moved < FURTHEST;
         moved++, at--)
        at[0] = at[-1];
    *at = entry;
}

static const struct id_entry *id_find(const struct builder *builder, int id, bool is_call)
{
    size_t low = 0, high = builder->ids.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const struct id_entry *entry = &builder->ids.items[middle];
        if (entry->id == id)
            return entry->is_call == is_call ? entry : NULL;
        *(entry->id < id ? &low : &high) = middle + (entry->id < id);
    }
    return NULL;
}

struct load *builder_load(const struct builder *builder, int id)
{
    const struct id_entry *entry = id_find(builder, id, false);
    return entry ? &builder->process->loads.items[entry->index] : NULL;
}

struct call *builder_call(const struct builder *builder, int id)
{
    const struct id_entry *entry = id_find(builder, id, true);
    return entry ? &builder->process->calls.items[entry->index] : NULL;
}
