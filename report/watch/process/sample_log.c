#include "report/watch/process/sample_log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report/base/map.h"
#include "report/base/text.h"
#include "report/knowledge/python_files.h"

/* A window lasts a 16th of the time since the watch began, so an hour has some 120 of them. That
 * is also what a killed `run` loses. */
enum { SHORTEST_WINDOW_NS = 500000000, WINDOW_PART = 16, LONG_RUN_PART = 8 };

/* A build starts thousands of programs that end at once, and its own process stands for them. */
enum { SHORTEST_PROGRAM_NS = 100000000 };

enum { FUNCTION_PLACES = 1 << 15, MOST_FUNCTIONS = FUNCTION_PLACES / 2, OUTER_FRAMES = 16 };

struct function_place {
    uint64_t hash;
    function_id id;
};

static void function_write(struct span_log *log, const struct member *member,
                           const struct code_names *frame, function_id id)
{
    struct line line;
    line_begin(&line, EVENT_FUNCTION, member->pid, member->pid, member->tally.until);
    line_number(&line, "id", id);
    line_open(&line, "code", '{');
    line_string(&line, "file", frame->file);
    line_string(&line, "function", frame->function);
    if (!python_file_package(frame->file))
        line_string(&line, "package", local_package_of(frame->file, member->pid));
    line_close(&line, '}');
    span_log_write(log, &line);
}

static function_id function_note(struct span_log *log, const struct member *member,
                                 const struct code_names *frame)
{
    if (!log->functions && !(log->functions = calloc(FUNCTION_PLACES, sizeof *log->functions)))
        return 0;
    uint64_t hash = map_hash(frame->file) * 31 + map_hash(frame->function);
    size_t at = hash % FUNCTION_PLACES;
    while (log->functions[at].id && log->functions[at].hash != hash)
        at = (at + 1) % FUNCTION_PLACES;
    if (!log->functions[at].id && log->function_count < MOST_FUNCTIONS) {
        log->functions[at] = (struct function_place){hash, (function_id)++log->function_count};
        function_write(log, member, frame, log->functions[at].id);
    }
    return log->functions[at].id;
}

static void path_note(struct span_log *log, const struct member *member, const python_stack *stack,
                      struct tally_part *part)
{
    LIST(const struct code_names *) frames = {0};
    for (size_t i = stack->count; i-- > 0;) {
        const struct code_names *frame = &stack->items[i];
        frames.count = frame->match.role == ENTRY_FORKED ? 0 : frames.count;
        if (!text_starts(frame->file, "<frozen importlib"))
            *LIST_ADD(frames) = frame;
    }
    for (size_t i = 0; i < frames.count; i++)
        if (i < OUTER_FRAMES || frames.count - i <= DEEPEST_PATH - OUTER_FRAMES) {
            function_id id = function_note(log, member, frames.items[i]);
            part->path[part->depth] = id;
            part->depth += id != 0;
        }
}

static void part_write(struct line *line, const struct tally_part *part,
                       const struct tally_part *before)
{
    size_t shared = 0;
    while (before && shared < part->depth && shared < before->depth &&
           part->path[shared] == before->path[shared])
        shared++;
    line_open(line, NULL, '{');
    line_number(line, "us", (part->ns + 500) / 1000);
    line_string(line, "activity", part->activity ? activity_names[part->activity] : NULL);
    line_string(line, "state", thread_state_names[part->state]);
    line_string(line, "what", *part->what ? part->what : NULL);
    if (part->owner)
        line_number(line, "owner", part->owner);
    if (shared)
        line_number(line, "shared", (int64_t)shared);
    if (shared < part->depth) {
        line_open(line, "path", '[');
        for (size_t i = shared; i < part->depth; i++)
            line_number(line, NULL, part->path[i]);
        line_close(line, ']');
    }
    line_close(line, '}');
}

/* Writes the parts, which end where the run begins. */
static void window_write(struct span_log *log, struct member *member)
{
    struct tally *tally = &member->tally;
    if (!tally->count)
        return;
    span_log_announce(log, member);
    int64_t end = tally->until - tally->run.ns;
    struct line line;
    line_begin(&line, EVENT_SAMPLES, member->pid, member->pid, end);
    line_number(&line, "from", tally->from);
    line_open(&line, "parts", '[');
    for (size_t i = 0; i < tally->count; i++)
        part_write(&line, &tally->parts[i], i ? &tally->parts[i - 1] : NULL);
    line_close(&line, ']');
    span_log_write(log, &line);
    tally->from = end;
    tally->count = tally->settled = 0;
}

static int64_t window_length(const struct span_log *log, const struct tally *tally)
{
    int64_t length = tally->from / WINDOW_PART;
    return span_log_coarsen(log, length > SHORTEST_WINDOW_NS ? length : SHORTEST_WINDOW_NS);
}

static void run_end(struct span_log *log, struct member *member)
{
    int64_t long_ns = window_length(log, &member->tally) / LONG_RUN_PART;
    while (!tally_end_run(&member->tally, long_ns))
        window_write(log, member);
}

void sample_log_extend(struct span_log *log, struct member *member, int64_t now)
{
    struct tally *tally = &member->tally;
    if (!tally->run.state || now <= tally->until)
        return;
    tally->run.ns += now - tally->until;
    tally->until = now;
    if (now - tally->from >= window_length(log, tally)) {
        run_end(log, member);
        window_write(log, member);
    }
}

void sample_log_change(struct span_log *log, struct member *member, const struct doing *doing,
                       const python_stack *stack, int64_t since)
{
    struct tally *tally = &member->tally;
    if (!tally->run.state)
        tally->from = tally->until = since;
    sample_log_extend(log, member, since);

    struct tally_part part = {.activity = doing->activity,
                              .state = doing->state ? doing->state : THREAD_WAITING};
    const struct code_names *owner = stack ? doing_owner(doing, stack) : NULL;
    if (doing->activity != ACTIVITY_IMPORT)
        snprintf(part.what, sizeof part.what, "%s", doing->what);
    else if (!owner || !text_equal(python_file_package(owner->file), doing->sought))
        snprintf(part.what, sizeof part.what, "%s", doing->sought);
    if (stack)
        path_note(log, member, stack, &part);
    if (owner) {
        part.owner = function_note(log, member, owner);
        part.owners_package =
            (uint32_t)map_hash(text_or(python_file_package(owner->file), owner->file));
    }
    if (tally_parts_are_alike(&part, &tally->run))
        return;
    run_end(log, member);
    /* A profile lays the spans over the parts, so the two have to agree on where a span is. */
    if (part.activity != tally->run.activity &&
        !(activity_recurs(part.activity) && activity_recurs(tally->run.activity)))
        tally->settled = tally->count;
    tally->run = part;
}

void sample_log_close(struct span_log *log, struct member *member, int64_t end)
{
    sample_log_extend(log, member, end);
    run_end(log, member);
    if (member->announced || member->tally.until - member->tally.from >= SHORTEST_PROGRAM_NS)
        window_write(log, member);
    member->tally.count = member->tally.settled = 0;
    member->tally.run = (struct tally_part){0};
}
