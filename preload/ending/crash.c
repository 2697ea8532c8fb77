#include "preload/ending/crash.h"

#include "preload/arch/spare_stack.h"
#include "preload/base/pause.h"
#include "preload/base/real.h"
#include "preload/ending/listen.h"
#include "preload/ending/native_stack.h"
#include "preload/ending/python_stack.h"
#include "preload/loader/mapped.h"
#include "preload/record/process.h"
#include "preload/record/trace.h"

#include <pthread.h>
#include <setjmp.h>
#include <string.h>

enum { PAUSE_MICROSECONDS = 100000, MOST_PAUSES = 50 };

struct scene {
    const struct fatal_signal *signal;
    struct native_stack native;
    struct python_stack python;
    char abort_message[1024];
};

static _Atomic pthread_t recorder;
static atomic_bool recorded;
static jmp_buf *recovery;

/* The last pause lets the first crash end the process, as it would untraced. */
static void wait_for_recorder(void)
{
    for (int i = 0; i < MOST_PAUSES && !recorded; i++)
        pause_for(PAUSE_MICROSECONDS);
    pause_for(PAUSE_MICROSECONDS);
}

static void on_second_fault(int signal)
{
    (void)signal;
    if (recorder == pthread_self())
        _longjmp(*recovery, 1);
    wait_for_recorder();
}

/* A process that has crashed may have any of its memory damaged. A fault ends only the reading. */
static void read_guarded(void (*read)(struct scene *scene), struct scene *scene)
{
    struct sigaction guard = {.sa_handler = on_second_fault, .sa_flags = SA_NODEFER}, segv, bus;
    unsigned long faults = 1UL << (SIGSEGV - 1) | 1UL << (SIGBUS - 1);
    jmp_buf here;
    recovery = &here;
    if (__sigaction(SIGSEGV, &guard, &segv) != 0 || __sigaction(SIGBUS, &guard, &bus) != 0)
        return;
    if (_setjmp(here) == 0) {
        syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &faults, NULL, sizeof faults);
        read(scene);
    }
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &faults, NULL, sizeof faults);
    __sigaction(SIGSEGV, &segv, NULL);
    __sigaction(SIGBUS, &bus, NULL);
    recovery = NULL;
}

static void read_native_stack(struct scene *scene)
{
    native_stack_read(&scene->native, scene->signal);
}

static void read_python_stack(struct scene *scene)
{
    python_stack_read(&scene->python);
}

/* glibc keeps the words of assert, and of its checks of the heap and the stack, for debuggers. */
static void read_abort_message(struct scene *scene)
{
    const struct {
        unsigned size;
        char text[];
    } *const *message = mapped_symbol("__abort_msg");
    if (message && *message)
        memccpy(scene->abort_message, (*message)->text, '\0', sizeof scene->abort_message - 1);
}

static void record(void *signal)
{
    struct scene scene = {.signal = signal};
    int64_t time = trace_now();
    bool aborted = scene.signal->number == SIGABRT;
    read_guarded(read_native_stack, &scene);
    if (scene.native.altered) /* the unwinder of aarch64 had read the context before that */
        read_guarded(read_native_stack, &scene);
    native_stack_restore(&scene.native);
    if (scene.native.is_culprits)
        read_guarded(read_python_stack, &scene);
    if (aborted)
        read_guarded(read_abort_message, &scene);
    listen_end(aborted && scene.native.is_culprits ? FAREWELL_FAILURE : FAREWELL_FAULT,
               *scene.abort_message ? scene.abort_message : NULL);

    struct line line;
    trace_begin_at(&line, EVENT_CRASH, time);
    line_number(&line, "signal", scene.signal->number);
    if (scene.native.is_culprits) {
        native_stack_write(&scene.native, &line);
        python_stack_write(&scene.python, &line);
    }
    trace_write(&line);
}

void crash_record(const struct fatal_signal *signal)
{
    pthread_t first = 0;
    if (!process_is_own())
        return;
    if (atomic_compare_exchange_strong(&recorder, &first, pthread_self())) {
        spare_stack_run(record, (void *)signal);
        recorded = true;
    } else if (first != pthread_self()) {
        wait_for_recorder();
    }
}
