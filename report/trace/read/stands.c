/* Where ranks stood: a `stand` line, and the `stand_on` lines that say how that went on. */
#include "report/trace/read/builder.h"

void stand_take(struct watched *watched, const struct json_line *event, int64_t time)
{
    struct stand *stand = LIST_ADD(watched->stands);
    json_t *saved = json_loads(text_or(json_line_nested(event, "seen"), "{}"), 0, NULL);
    schema_load(&stand_schema, saved, stand);
    json_decref(saved);
    stand->at = stand->until = time;
    stand->from = stand->from < 0 ? 0 : stand->from < time ? stand->from : time;
}

void stand_go_on(struct watched *watched, const struct json_line *event, int64_t time)
{
    if (!watched->stands.count)
        return;
    struct stand *stand = &watched->stands.items[watched->stands.count - 1];
    enum stand_end end = event_word(event, "outcome", stand_end_names);
    stand->gone_at = end == STAND_GONE ? time : 0;
    if (stand->end == STAND_GOES_ON && !stand->moving) {
        stand->until = time > stand->from ? time : stand->from;
        stand->end = end;
    }
}
