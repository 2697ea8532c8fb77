#include "report/watch/last_stacks.h"

#include "report/watch/process/frame_line.h"
#include "report/watch/process/procfs.h"

enum { ATTEMPTS = 16, MOST_FRAMES = 4096, LEAST_MEASURED_NS = 50000000 };

static const char *state_word(char state)
{
    switch (state) {
    case 'R':
        return "running";
    case 'D':
        return "blocked";
    case 'T':
    case 't':
        return "stopped";
    default:
        return "sleeping";
    }
}

static void threads_write(struct line *line, const struct member *member,
                          const struct stacks *stacks)
{
    struct remote remote;
    remote_open(&remote, member->pid);
    size_t room = MOST_FRAMES;
    line_open(line, "threads", '[');
    for (size_t i = stacks->threads.count; i-- > 0 && room;) {
        const python_stack *stack = &stacks->threads.items[i];
        line_open(line, NULL, '[');
        for (size_t depth = 0; depth < stack->count && room; depth++, room--) {
            line_open(line, NULL, '{');
            line_string(line, "file", stack->items[depth].file);
            line_string(line, "function", stack->items[depth].function);
            line_number(line, "line",
                        frame_line(&remote, &member->image.interpreter, stack->items[depth].frame));
            line_close(line, '}');
        }
        line_close(line, ']');
    }
    line_close(line, ']');
    remote_close(&remote);
}

void last_stacks_write(struct span_log *log, struct member *member, int64_t now)
{
    struct procfs_status status;
    if (!procfs_status(member->pid, &status))
        return;
    struct stacks stacks = {.torn = member->image.cache != NULL};
    for (int attempt = 0; attempt < ATTEMPTS && stacks.torn; attempt++) {
        code_cache_clear(member->image.cache);
        stacks = image_stacks(&member->image, member->pid, now);
    }
    span_log_announce(log, member);
    struct line line;
    line_begin(&line, EVENT_STACK, member->pid, member->pid, now);
    line_string(&line, "state", state_word(status.state));
    int64_t cpu_ns = procfs_cpu_ns(member->pid) - member->first_cpu_ns;
    if (now - member->first_read_at >= LEAST_MEASURED_NS)
        line_number(&line, "cpu", cpu_ns * 100 / (now - member->first_read_at));
    threads_write(&line, member, &stacks);
    span_log_write(log, &line);
}
