#include "preload/ending/native_stack.h"

#include "preload/base/address.h"
#include "preload/loader/mapped.h"
#include "preload/loader/stack.h"
#include "preload/record/process.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

enum { MOST_FRAMES = 512, KILL_BYTES = 64 };

#if defined(__x86_64__)
#define COUNTER(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define POINTER(context) ((context)->uc_mcontext.gregs[REG_RSP])
#define RETURN_ADDRESS(context) (*(const greg_t *)POINTER(context))
enum { CONTEXT_OFFSET = 0, CALL_PUSHES = 8 };
#else
#define COUNTER(context) ((context)->uc_mcontext.pc)
#define POINTER(context) ((context)->uc_mcontext.sp)
#define RETURN_ADDRESS(context) ((context)->uc_mcontext.regs[30])
enum { CONTEXT_OFFSET = sizeof(siginfo_t), CALL_PUSHES = 0 };
#endif
typedef __typeof__(COUNTER((ucontext_t *)NULL)) register_value;

struct walk {
    struct native_stack *stack;
    const struct fatal_signal *signal;
    bool past_our_handler;
    int frames;
};

/* A call through a bad pointer has no frame yet. The unwinder is shown the moment before it. */
static void step_back_from_bad_call(struct native_stack *stack, ucontext_t *context)
{
    if (stack->altered || address_is_readable((const void *)COUNTER(context)))
        return;
    register_value caller = RETURN_ADDRESS(context);
    stack->counter = (uintptr_t)COUNTER(context);
    stack->pointer = (uintptr_t)POINTER(context);
    stack->altered = context;
    COUNTER(context) = caller - 1;
    POINTER(context) += CALL_PUSHES;
}

void native_stack_restore(struct native_stack *stack)
{
    if (!stack->altered)
        return;
    COUNTER(stack->altered) = (register_value)stack->counter;
    POINTER(stack->altered) = (register_value)stack->pointer;
}

static void note_library(struct native_stack *stack, const void *address)
{
    struct object object;
    if (stack->count == MOST_LIBRARIES || !mapped_object_at(address, &object) ||
        object.map->l_ld == _DYNAMIC)
        return;
    char *name = stack->names[stack->count];
    if (!memccpy(name, object.map->l_prev ? object.map->l_name : "", '\0', LIBRARY_NAME_BYTES))
        return;
    for (size_t i = 0; i < stack->count; i++)
        if (strcmp(stack->names[i], name) == 0)
            return;
    stack->count++;
}

/* A handler such as faulthandler's raises the signal anew. The crash is what lies beneath it. */
static void pass_handler(struct walk *walk, ucontext_t *context)
{
    if (!walk->past_our_handler && context != walk->signal->context)
        return;
    if (walk->signal->details->si_code <= 0)
        walk->stack->count = 0;
    walk->past_our_handler = true;
    step_back_from_bad_call(walk->stack, context);
}

static _Unwind_Reason_Code step(struct _Unwind_Context *frame, void *data)
{
    struct walk *walk = data;
    const void *address = (const void *)_Unwind_GetIP(frame);
    if (address == walk->signal->trampoline)
        pass_handler(walk, (ucontext_t *)(_Unwind_GetCFA(frame) + CONTEXT_OFFSET));
    else if (walk->past_our_handler)
        note_library(walk->stack, address);
    return ++walk->frames < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* What a process sends to itself with kill may go to any of its threads. */
static bool is_own_doing(const struct fatal_signal *signal)
{
    const siginfo_t *details = signal->details;
    if (details->si_code > 0)
        return true;
    return details->si_pid == getpid() &&
           (details->si_code == SI_TKILL ||
            (uintptr_t)COUNTER(signal->context) - (uintptr_t)mapped_next("kill") < KILL_BYTES);
}

void native_stack_read(struct native_stack *stack, const struct fatal_signal *signal)
{
    stack->is_culprits = is_own_doing(signal);
    if (!stack->is_culprits)
        return;
    note_library(stack, (const void *)COUNTER(signal->context));
    stack_read_link_map_from_now_on();
    _Unwind_Backtrace(step, &(struct walk){.stack = stack, .signal = signal});
}

void native_stack_write(const struct native_stack *stack, struct line *line)
{
    char real[PATH_MAX];
    line_open(line, "libraries", '[');
    for (size_t i = 0; i < stack->count; i++) {
        const char *name = *stack->names[i] ? stack->names[i] : process_program();
        line_string(line, NULL, realpath(name, real) ? real : name);
    }
    line_close(line, ']');
}
