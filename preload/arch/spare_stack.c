#include "preload/arch/spare_stack.h"

#include "tracer/base/pages.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SPARE_BYTES = 256 << 10 };

void call_on_stack(void *data, void (*run)(void *data), void *top);

static __thread bool on_spare;

bool stack_is_a_handlers(void)
{
    stack_t now = {0};
    return on_spare || (syscall(SYS_sigaltstack, NULL, &now) == 0 && now.ss_flags & SS_ONSTACK);
}

/* The kernel takes the sigaltstack to be free once we have left it, and would put a second handler
 * on top of the first. */
void spare_stack_run(void (*run)(void *data), void *data)
{
    unsigned long all = ~0UL, blocked = 0;
    char *stack = pages_take(SPARE_BYTES);
    if (!stack)
        return;
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, &blocked, sizeof all);
    bool was_on_spare = on_spare;
    on_spare = true;
    call_on_stack(data, run, stack + SPARE_BYTES);
    on_spare = was_on_spare;
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &blocked, NULL, sizeof blocked);
    pages_free(stack);
}

void spare_stack_run_if_needed(void (*run)(void *data), void *data)
{
    if (!on_spare && stack_is_a_handlers())
        spare_stack_run(run, data);
    else
        run(data);
}
