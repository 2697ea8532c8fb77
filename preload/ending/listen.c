#include "preload/ending/listen.h"

#include "preload/arch/spare_stack.h"
#include "preload/base/large.h"
#include "preload/base/pause.h"
#include "preload/ending/said.h"
#include "preload/record/process.h"

#include <errno.h>
#include <string.h>

enum { SPINS = 200, PAUSES = 2000, PAUSE_MICROSECONDS = 50 };

atomic_bool listening;
LARGE static struct filter filter;

/* Holding signals back would cost each write two system calls. So a handler may find its own thread
 * in here, and may leave by longjmp and never come back. Text is then lost, but nobody hangs. */
static struct {
    const void *_Atomic holder;
    _Atomic uintptr_t frame; /* the holder's */
    atomic_bool stuck;
    bool used;
} turn;

/* Its address names the thread. A call into libc would be much of the cost of a short write. */
static __thread char this_thread;

static bool try_turn(const void *self)
{
    const void *nobody = NULL;
    return atomic_compare_exchange_strong(&turn.holder, &nobody, self);
}

static bool wait_for_turn(const void *self, uintptr_t frame)
{
    if (turn.holder == self) {
        bool abandoned = frame == UINTPTR_MAX || (frame >= turn.frame && !stack_is_a_handlers());
        if (abandoned)
            filter_reset(&filter);
        return abandoned;
    }
    for (int i = 0; i < SPINS + PAUSES && !turn.stuck; i++) {
        if (!turn.holder && try_turn(self))
            return true;
        if (i >= SPINS)
            pause_for(PAUSE_MICROSECONDS);
    }
    turn.stuck = turn.holder != NULL;
    return try_turn(self);
}

/* The frame is UINTPTR_MAX for a caller that will not return to whatever it interrupted. */
static bool take_turn(uintptr_t frame)
{
    const void *self = &this_thread;
    if (!try_turn(self)) {
        int saved = errno;
        bool taken = wait_for_turn(self, frame);
        errno = saved;
        if (!taken)
            return false;
    }
    atomic_store_explicit(&turn.frame, frame, memory_order_relaxed);
    turn.used = true;
    filter.output = &said_output;
    return true;
}

static void end_turn(void)
{
    atomic_store_explicit(&turn.stuck, false, memory_order_relaxed);
    atomic_store_explicit(&turn.holder, NULL, memory_order_release);
}

static void hear(int descriptor, const struct iovec *parts, size_t total)
{
    filter_begin_write(&filter, descriptor);
    for (size_t count; total; parts++, total -= count) {
        count = parts->iov_len < total ? parts->iov_len : total;
        filter_add(&filter, descriptor, parts->iov_base, count);
    }
    filter_end_write(&filter, descriptor);
}

void listen_to_parts(int descriptor, const struct iovec *parts, size_t total)
{
    if (total && take_turn((uintptr_t)__builtin_frame_address(0))) {
        hear(descriptor, parts, total);
        end_turn();
    }
}

static void finish(enum farewell farewell)
{
    filter_finish(&filter);
    if (farewell != FAREWELL_SUCCESS)
        filter_keep_last_lines(&filter, farewell);
}

void listen_end(enum farewell farewell, const char *unheard)
{
    /* A child of vfork must leave its parent's last lines alone. */
    if (!listening || !(turn.used || unheard) ||
        (farewell != FAREWELL_SUCCESS && !process_is_own()))
        return;
    if (take_turn(UINTPTR_MAX)) {
        finish(unheard ? FAREWELL_FAULT : farewell);
        if (unheard) {
            filter.heard_report = false;
            hear(2, &(struct iovec){(void *)unheard, strlen(unheard)}, strlen(unheard));
            finish(FAREWELL_GAVE_UP);
        }
        end_turn();
    }
}

void listen_set(bool on)
{
    listening = on;
}

void listen_after_fork(void)
{
    if (!turn.used && !turn.holder)
        return;
    if (turn.holder == &this_thread) /* a handler forked, and the child will return to us */
        return;
    filter_reset(&filter);
    said_after_fork();
    turn.used = false;
    end_turn();
}
