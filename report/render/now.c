#include "report/render/now.h"

#include "report/base/map.h"
#include "report/base/path.h"
#include "report/base/units.h"
#include "report/diagnose/rules/wording/jit.h"
#include "report/diagnose/rules/wording/watch.h"
#include "report/knowledge/entry_points.h"
#include "report/packages/site.h"

enum { INDENT = 2, FRAME_INDENT = 4, INNER_FRAMES = 2, MOST_ENTRIES = 6 };

static const double least_busy_share = 0.05;

/* Processes that do the same. */
struct group {
    const struct watched *first;
    const char *doing;
    text_list frames;
    size_t count;
};

static const char *doing_words(const struct diagnosis *diagnosis, const struct watched *watched)
{
    if (text_equal(watched->state, "stopped"))
        return "stopped, by a signal or a debugger";
    const struct watched_span *span = watched_current_span(watched);
    EACH (call, diagnosis->jit->unfinished)
        if (call->process->pid == watched->pid && (!span || call->call->kind != CALL_COMPILER))
            return text_format("%sin %s", call->method ? "compiling " : "", wording_jit_call(call));
    if (span)
        return wording_span(span);
    if (text_equal(watched->state, "blocked"))
        return "held in the kernel, as by a disk, a network mount or a driver";
    return watched->cpu_share >= least_busy_share || text_equal(watched->state, "running") ? "busy"
                                                                                           : "idle";
}

/* That of the thread which the span is about, or else the main one. */
static const watched_stack *telling_stack(const struct watched *watched)
{
    const struct watched_span *span = watched_current_span(watched);
    EACH (stack, watched->stacks)
        EACH (frame, *stack)
            if (span && activity_of_role(entry_point_match(frame->file, frame->function).role) ==
                            span->activity)
                return stack;
    return watched->stacks.count ? watched->stacks.items : NULL;
}

static bool is_users_own(const char *file)
{
    return !python_site_of(file) && !text_has(file, "/lib/python3") &&
           !text_starts(file, "<frozen ");
}

static const char *frame_words(const struct watched_frame *frame, const char *lead, bool verbose)
{
    const char *site = python_site_of(frame->file);
    const char *file = verbose ? frame->file
                       : site  ? path_below(frame->file, site)
                               : path_base(frame->file);
    return text_format("%s" TEXT_CELL "%s (%s)", lead, frame->function, file);
}

/* The innermost frames, and the innermost that is the user's own. */
static text_list frames_choose(const struct watched *watched)
{
    text_list frames = {0};
    const watched_stack *stack = telling_stack(watched);
    bool own_shown = false;
    for (size_t i = 0; stack && i < stack->count; i++) {
        const struct watched_frame *frame = &stack->items[i];
        bool own = is_users_own(frame->file);
        if (text_starts(frame->file, "<frozen importlib") ||
            (frames.count >= INNER_FRAMES && (own_shown || !own)))
            continue;
        texts_add(&frames, frame_words(frame, frames.count ? "from" : "in", false));
        own_shown |= own;
    }
    return frames;
}

static text_list frames_list(const struct watched *watched)
{
    text_list frames = {0};
    EACH (stack, watched->stacks)
        EACH (frame, *stack)
            texts_add(&frames, frame_words(frame, frame == stack->items ? "in" : "from", true));
    return frames;
}

static double group_weight(const struct group *group)
{
    const struct watched_span *span = watched_current_span(group->first);
    bool busy = !text_equal(group->doing, "idle");
    return (span ? 4.0 * span->activity : 0) + 2 * busy + (group->frames.count > 0);
}

static int compare_groups(const void *a, const void *b)
{
    double x = group_weight(a), y = group_weight(b);
    return (x < y) - (x > y);
}

static struct now_entry entry_of(const struct group *group)
{
    const struct watched *watched = group->first;
    const struct watched_span *span = watched_current_span(watched);
    const char *more = group->count > 1 ? text_format(" and %zu more", group->count - 1) : "";
    struct buffer doing = {0};
    buffer_add(&doing, group->doing);
    if (span)
        buffer_format(&doing, ", for %s%s", span->start ? "" : "at least ",
                      units_duration(units_seconds(span->ns)));
    else if (watched->cpu_share >= least_busy_share)
        buffer_format(&doing, ", on %.0f%% of a core", watched->cpu_share * 100);
    return (struct now_entry){
        text_format("%s (pid %d%s)", text_or(watched->program, "?"), watched->pid, more),
        buffer_text(&doing), group->frames};
}

now_entry_list now_entries(const struct diagnosis *diagnosis, bool verbose)
{
    const struct watch *watch = trace_attachment(diagnosis->trace);
    now_entry_list entries = {0};
    if (!watch)
        return entries;
    LIST(struct group) groups = {0};
    struct map places = {0};
    EACH (each, watch->processes) {
        if (!(*each)->state)
            continue;
        struct group group = {*each, doing_words(diagnosis, *each),
                              verbose ? frames_list(*each) : frames_choose(*each), 0};
        struct map_entry *place =
            map_put(&places, text_format("%s %s %s", text_or((*each)->program, ""), group.doing,
                                         texts_join(&group.frames, " ")));
        if (!place->value) {
            *LIST_ADD(groups) = group;
            place->value = (void *)(uintptr_t)groups.count;
        }
        groups.items[(uintptr_t)place->value - 1].count++;
    }
    LIST_SORT(groups, compare_groups);
    size_t left_out = 0;
    EACH (group, groups)
        if (verbose || entries.count < MOST_ENTRIES)
            *LIST_ADD(entries) = entry_of(group);
        else
            left_out += group->count;
    if (left_out)
        *LIST_ADD(entries) =
            (struct now_entry){text_format("and %zu more", left_out), .doing = "see them with -v"};
    return entries;
}

void now_print(struct terminal *terminal, const struct diagnosis *diagnosis, bool verbose)
{
    now_entry_list entries = now_entries(diagnosis, verbose);
    if (!entries.count)
        return;
    terminal_end_line(terminal);
    terminal_wrap(terminal, STYLE_STRONG, 0, "now:");
    EACH (entry, entries) {
        terminal_move_to(terminal, INDENT);
        terminal_wrap(terminal, STYLE_PLAIN, FRAME_INDENT,
                      text_format("%s: %s", entry->who, entry->doing));
        terminal_table(terminal, FRAME_INDENT, &entry->frames);
    }
}

static json_t *threads_json(const struct watched *watched)
{
    json_t *threads = json_array();
    EACH (stack, watched->stacks) {
        json_t *frames = json_array();
        EACH (frame, *stack)
            json_array_append_new(
                frames, json_pack("{so so so}", "file", json_text(frame->file), "function",
                                  json_text(frame->function), "line",
                                  frame->line > 0 ? json_integer(frame->line) : json_null()));
        json_array_append_new(threads, frames);
    }
    return threads;
}

json_t *now_json(const struct diagnosis *diagnosis)
{
    const struct watch *watch = trace_attachment(diagnosis->trace);
    if (!watch)
        return json_null();
    json_t *array = json_array();
    EACH (each, watch->processes) {
        const struct watched *watched = *each;
        const struct watched_span *span = watched_current_span(watched);
        if (watched->state)
            json_array_append_new(
                array,
                json_pack("{si so so so sf so ss so so so}", "pid", watched->pid, "program",
                          json_text(watched->program), "python", json_text(watched->python),
                          "state", json_text(watched->state), "cpu", watched->cpu_share, "doing",
                          json_text(doing_words(diagnosis, watched)), "activity",
                          activity_names[span ? span->activity : ACTIVITY_OTHER], "what",
                          json_text(span ? watched_span_subject(span) : NULL), "obstacle",
                          json_text(watched->obstacle ? obstacle_names[watched->obstacle] : NULL),
                          "threads", threads_json(watched)));
    }
    return array;
}
