#include "report/watch/process/stacks.h"

/* The main thread is read first, so what a larger process loses is its newest threads. */
enum { MOST_THREADS = 32768, MOST_FRAMES = 250000, ATTEMPTS = 4 };

struct reading {
    struct remote *remote;
    const struct interpreter *interpreter;
    struct code_cache *cache;
    int frames_left;
    uint64_t position; /* of the last stack */
};

/* A torn read can make a loop of any list. Brent's method finds one within a few rounds of it. */
struct walk {
    uint64_t mark, steps;
};

static bool walk_is_new(struct walk *walk, uint64_t address)
{
    if (address == walk->mark)
        return false;
    walk->steps++;
    if (!(walk->steps & (walk->steps - 1)))
        walk->mark = address;
    return true;
}

static bool link_follow(struct reading *reading, uint64_t object, enum python_offset member,
                        uint64_t *target)
{
    return remote_word(reading->remote, object + reading->interpreter->layout.offsets[member],
                       target);
}

static bool innermost_frame_find(struct reading *reading, uint64_t thread, uint64_t *frame)
{
    const struct python_layout *layout = &reading->interpreter->layout;
    return link_follow(reading, thread, THREAD_FRAME, frame) &&
           (!layout->has_cframe ||
            remote_word(reading->remote, *frame + layout->cframe_frame, frame));
}

/* In every release a frame has its place in the code among these words. They lie in a page that has
 * been read already. To poll inside a wait is not to move. */
static void position_add(struct reading *reading, const struct code_names *names)
{
    uint64_t frame = names->frame;
    if (names->match.role == ENTRY_JOINS || names->match.role == ENTRY_WAITS) {
        reading->position = frame;
        return;
    }
    enum { WORDS = 14 };
    uint64_t words[WORDS] = {frame};
    remote_read(reading->remote, frame, words, sizeof words);
    for (size_t i = 0; i < WORDS; i++)
        reading->position = (reading->position ^ words[i]) * 0x100000001B3U;
}

/* A generator that has yielded has no caller either. But then the stack lacks the frame that the
 * thread's outermost call of the interpreter runs. */
static bool starts_in_generator(struct reading *reading, uint64_t thread, const python_stack *stack)
{
    const struct python_layout *layout = &reading->interpreter->layout;
    uint64_t call, frame, outermost = 0;
    if (!layout->cframe_caller || !link_follow(reading, thread, THREAD_FRAME, &call))
        return false;
    for (struct walk walk = {0}; call; outermost = frame ? frame : outermost)
        if (!walk_is_new(&walk, call) ||
            !remote_word(reading->remote, call + layout->cframe_frame, &frame) ||
            !remote_word(reading->remote, call + layout->cframe_caller, &call))
            return false;
    EACH (each, *stack)
        if (each->frame == outermost)
            return true;
    return false;
}

/* The innermost frames may be gone by the time that they are read; the outer ones stay. */
static bool stack_read(struct reading *reading, uint64_t thread, python_stack *stack)
{
    const struct python_layout *layout = &reading->interpreter->layout;
    uint8_t state = layout->outermost_state;
    uint64_t frame, code, caller;
    stack->count = 0;
    reading->position = 1;
    if (!innermost_frame_find(reading, thread, &frame))
        return false;
    for (struct walk walk = {0}; frame; frame = caller) {
        if (reading->frames_left-- <= 0 || !walk_is_new(&walk, frame) ||
            !remote_read(reading->remote, frame + layout->offsets[FRAME_STATE], &state, 1) ||
            !link_follow(reading, frame, FRAME_CODE, &code) ||
            !link_follow(reading, frame, FRAME_CALLER, &caller))
            return false;
        if (layout->has_shims && state >= layout->outermost_state)
            continue;
        struct code_names *names = LIST_ADD(*stack);
        if (!code_names_read(names, reading->remote, reading->interpreter, reading->cache,
                             code & PYTHON_ADDRESS_BITS))
            return false;
        names->frame = frame;
        names->code = code;
        position_add(reading, names);
    }
    return state == layout->outermost_state || starts_in_generator(reading, thread, stack);
}

static bool thread_add(struct stacks *stacks, struct reading *reading, uint64_t thread)
{
    python_stack stack = {.thread = thread};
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

typedef LIST(uint64_t) address_list;

/* The newest first. False if the lists changed while they were read. */
static bool threads_list(struct reading *reading, address_list *threads)
{
    struct walk walk = {0};
    uint64_t interpreter, thread;
    bool sound =
        link_follow(reading, reading->interpreter->runtime, RUNTIME_INTERPRETERS, &interpreter);
    while (sound && interpreter) {
        sound = walk_is_new(&walk, interpreter) &&
                link_follow(reading, interpreter, INTERPRETER_THREADS, &thread);
        while (sound && thread) {
            *LIST_ADD(*threads) = thread;
            sound = walk.steps < MOST_THREADS && walk_is_new(&walk, thread) &&
                    link_follow(reading, thread, THREAD_NEXT, &thread);
        }
        sound = sound && walk.steps < MOST_THREADS &&
                link_follow(reading, interpreter, INTERPRETER_NEXT, &interpreter);
    }
    return sound;
}

struct stacks stacks_read(struct remote *remote, const struct interpreter *interpreter,
                          struct code_cache *cache)
{
    struct reading reading = {remote, interpreter, cache, .frames_left = MOST_FRAMES};
    address_list threads = {0};
    remote_refresh(remote);
    struct stacks stacks = {.torn = !threads_list(&reading, &threads)};
    for (size_t i = threads.count; i-- > 0 && reading.frames_left > 0;) {
        bool whole = thread_add(&stacks, &reading, threads.items[i]);
        stacks.torn |= !whole;
        if (whole && i + 1 == threads.count)
            stacks.position = reading.position;
    }

    python_stack *items = stacks.threads.items;
    for (size_t i = 0, end = stacks.threads.count; i + 1 < end; i++, end--) {
        python_stack older = items[i];
        items[i] = items[end - 1];
        items[end - 1] = older;
    }
    return stacks;
}
