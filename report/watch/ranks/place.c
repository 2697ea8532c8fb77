#include "report/watch/ranks/place.h"

#include <string.h>
#include <sys/syscall.h>

#include "report/base/map.h"
#include "report/knowledge/peer_calls.h"
#include "report/knowledge/phases.h"
#include "report/knowledge/python_files.h"
#include "report/watch/process/frame_line.h"
#include "report/watch/process/procfs.h"

enum { INNER_FRAMES = 4, MOST_FRAMES = 12, ATTEMPTS = 4 };

/* Python's select() lies between a server's loop and the kernel. */
enum { SERVING_FRAMES = 3 };

static python_stack stack_of(struct member *member, int64_t now)
{
    struct stacks stacks = {.torn = member->image.cache != NULL};
    for (int attempt = 0; attempt < ATTEMPTS && stacks.torn; attempt++)
        stacks = image_stacks(&member->image, member->pid, now);
    size_t thread = member->span.doing.activity ? member->span.doing.thread : SIZE_MAX;
    if (!stacks.threads.count)
        return (python_stack){0};
    return stacks.threads.items[thread < stacks.threads.count ? thread : stacks.threads.count - 1];
}

/* How a package waits, within Python's own library, says less than where. */
static const struct code_names *first_telling(const python_stack *stack)
{
    EACH (frame, *stack)
        if (!python_file_is_standard(frame->file))
            return python_file_is_installed(frame->file) ? frame : stack->items;
    return stack->items;
}

static void frames_note(struct stand *stand, const struct member *member, const python_stack *stack)
{
    struct remote remote;
    remote_open(&remote, member->pid);
    size_t site = 0;
    const struct code_names *first = first_telling(stack);
    EACH (frame, *stack) {
        if (frame->match.role == ENTRY_FORKED)
            break;
        bool users =
            !python_file_is_standard(frame->file) && !python_file_is_installed(frame->file);
        int64_t line = users ? frame_line(&remote, &member->image.interpreter, frame->frame) : 0;
        site = site * 31 + map_hash(frame->function) + (size_t)line;
        if (frame >= first && !text_starts(frame->file, "<frozen importlib") &&
            stand->frames.count < (users ? MOST_FRAMES : INNER_FRAMES))
            *LIST_ADD(stand->frames) =
                (struct stand_frame){frame->file, frame->function, line, users};
    }
    remote_close(&remote);
    stand->site = (int64_t)(site & INT32_MAX);
}

static bool reads_input(int pid)
{
    struct buffer call = procfs_read(pid, "syscall");
    return text_starts(call.bytes, text_format("%d 0x0 ", SYS_read));
}

static bool is_serving(const python_stack *stack, int pid)
{
    for (size_t i = 0; i < stack->count && i < SERVING_FRAMES; i++)
        if (function_awaits_requests(stack->items[i].file, stack->items[i].function))
            return true;
    return reads_input(pid);
}

/* Gloo sleeps while it waits. A wait for the GPU, and so for NCCL, keeps a core busy. */
static bool waits_as_its_link_does(const struct stand *stand)
{
    return stand->state == THREAD_WAITING ||
           (stand->link == LINK_NCCL && stand->state <= THREAD_SLEEPING) ||
           (stand->link == LINK_NCCL && stand->state == THREAD_COMPUTING);
}

static enum stand_place place_of(const struct stand *stand, const python_stack *stack, int pid)
{
    if (stand->activity == ACTIVITY_PEERS)
        return text_equal(stand->what, PHASE_RENDEZVOUS) ? STAND_RENDEZVOUS : STAND_COLLECTIVE;
    if (stand->state != THREAD_COMPUTING && is_serving(stack, pid))
        return STAND_SERVING;
    const struct code_names *innermost = stack->items;
    if (!stack->count || (stand->activity && stand->activity != ACTIVITY_WARM_UP) ||
        !waits_as_its_link_does(stand))
        return STAND_ELSEWHERE;
    if (function_awaits_collectives(innermost->file, innermost->function))
        return STAND_LIKELY;
    return stand->link && stand->state != THREAD_SLEEPING &&
                   !python_file_is_standard(innermost->file)
               ? STAND_NATIVE
               : STAND_ELSEWHERE;
}

struct stand place_read(struct member *member, int64_t now)
{
    const struct rank_identity *identity = &member->stand.identity;
    const struct doing *doing = &member->span.doing;
    struct procfs_status status;
    struct stand stand = {
        .stopped = procfs_status(member->pid, &status) && strchr("Tt", status.state),
        .activity = doing->activity,
        .state = doing->state,
        .what = doing->activity == ACTIVITY_COMPILE ? doing->compiler->name
                : *doing->what                      ? doing->what
                                                    : NULL,
        .numbered = identity->numbered,
        .rank = identity->numbered ? identity->variable - 1 : 0,
        .world_size = identity->world_size,
        .master = *identity->master ? identity->master : NULL,
        .link = identity->link,
    };
    python_stack stack = stack_of(member, now);
    frames_note(&stand, member, &stack);
    stand.place = stand.stopped ? STAND_ELSEWHERE : place_of(&stand, &stack, member->pid);
    stand.receives = stand.place == STAND_COLLECTIVE && collective_receives(doing->what);
    if (stand.place == STAND_LIKELY && stack.count)
        stand.what =
            text_ends(stack.items->function, "backward") ? "backward" : stack.items->function;
    return stand;
}
