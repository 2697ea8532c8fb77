#include "report/watch/process/stacks.h"

/* A torn read can make a loop of any list, so a sample follows this many links at most. */
enum { MOST_LINKS = 20000, ATTEMPTS = 4 };

struct reading {
    struct remote *remote;
    const struct interpreter *interpreter;
    struct code_cache *cache;
    int links_left;
};

static bool link_follow(struct reading *reading, uint64_t object, enum python_offset member,
                        uint64_t *target)
{
    return reading->links_left-- > 0 &&
           remote_word(reading->remote, object + reading->interpreter->layout.offsets[member],
                       target);
}

static bool innermost_frame_find(struct reading *reading, uint64_t thread, uint64_t *frame)
{
    const struct python_layout *layout = &reading->interpreter->layout;
    return link_follow(reading, thread, THREAD_FRAME, frame) &&
           (!layout->has_cframe ||
            remote_word(reading->remote, *frame + layout->cframe_frame, frame));
}

/* The innermost frames may be gone by the time that they are read; the outer ones stay. */
static bool stack_read(struct reading *reading, uint64_t thread, python_stack *stack)
{
    const struct python_layout *layout = &reading->interpreter->layout;
    uint8_t state = layout->outermost_state;
    uint64_t frame, code;
    stack->count = 0;
    if (!innermost_frame_find(reading, thread, &frame))
        return false;
    while (frame) {
        if (!remote_read(reading->remote, frame + layout->offsets[FRAME_STATE], &state, 1) ||
            !link_follow(reading, frame, FRAME_CODE, &code) ||
            !link_follow(reading, frame, FRAME_CALLER, &frame))
            return false;
        if (layout->has_shims && state >= layout->outermost_state)
            continue;
        if (!code_names_read(LIST_ADD(*stack), reading->remote, reading->interpreter,
                             reading->cache, code & PYTHON_ADDRESS_BITS))
            return false;
    }
    return state == layout->outermost_state;
}

static bool thread_add(struct stacks *stacks, struct reading *reading, uint64_t thread)
{
    python_stack stack = {0};
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (stack_read(reading, thread, &stack)) {
            if (stack.count)
                *LIST_ADD(stacks->threads) = stack;
            return true;
        }
        remote_refresh(reading->remote);
    }
    return false;
}

static bool threads_add(struct stacks *stacks, struct reading *reading, uint64_t interpreter)
{
    uint64_t thread;
    bool sound = link_follow(reading, interpreter, INTERPRETER_THREADS, &thread);
    for (; sound && thread; sound = link_follow(reading, thread, THREAD_NEXT, &thread))
        stacks->torn |= !thread_add(stacks, reading, thread);
    return sound;
}

struct stacks stacks_read(struct remote *remote, const struct interpreter *interpreter,
                          struct code_cache *cache)
{
    struct reading reading = {remote, interpreter, cache, MOST_LINKS};
    struct stacks stacks = {0};
    uint64_t next;
    remote_refresh(remote);
    bool sound = link_follow(&reading, interpreter->runtime, RUNTIME_INTERPRETERS, &next);
    while (sound && next)
        sound = threads_add(&stacks, &reading, next) &&
                link_follow(&reading, next, INTERPRETER_NEXT, &next);
    stacks.torn |= !sound;
    return stacks;
}
