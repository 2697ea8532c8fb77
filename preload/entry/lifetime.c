#include "preload/entry/lifetime.h"

#include "preload/arch/spare_stack.h"
#include "preload/base/environment.h"
#include "preload/base/interruptions.h"
#include "preload/base/real.h"
#include "preload/ending/children.h"
#include "preload/ending/dispositions.h"
#include "preload/ending/listen.h"
#include "preload/entry/address_sanitizer.h"
#include "preload/entry/streams.h"
#include "preload/gpu/gpu.h"
#include "preload/loader/link_map.h"
#include "preload/loader/load.h"
#include "preload/loader/load_repeats.h"
#include "preload/loader/loader_error.h"
#include "preload/loader/loader_lock.h"
#include "preload/loader/objects.h"
#include "preload/loader/tail_calls.h"
#include "preload/record/builds.h"
#include "preload/record/log.h"
#include "preload/record/process.h"
#include "preload/record/summary.h"
#include "preload/record/trace.h"
#include "preload/record/trace_file.h"
#include "preload/redirect/redirect.h"

#include "preload/loader/stack.h"
#include <errno.h>
#include <gnu/libc-version.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static __thread bool forking; /* a child in a new pid namespace can have its parent's pid */

static void begin_child(int parent)
{
    bool interrupted = loader_lock_after_fork();
    forking = false;
    link_map_after_fork_in_child();
    trace_after_fork(parent);
    objects_after_fork(interrupted);
    stack_after_fork(interrupted);
    loads_after_fork(interrupted);
    tail_calls_after_fork();
    load_repeats_after_fork();
    summary_after_fork();
    gpu_after_fork();
    listen_after_fork();
    children_after_fork();
}

static void before_fork(void)
{
    forking = true;
    link_map_before_fork();
}

static void after_fork_in_parent(void)
{
    forking = false;
    link_map_after_fork_in_parent();
}

static void after_fork_in_child(void)
{
    if (forking && !process_is_sandboxed())
        process_become_child();
}

static void record_last_loads(void *in_handler)
{
    if (!*(bool *)in_handler) {
        tail_calls_settle_all();
        loads_catch_up();
    }
    load_repeats_flush();
}

static void last_loads_record(bool in_handler)
{
    if (!in_handler)
        tail_call_keep_error();
    loader_lock_run(record_last_loads, &in_handler);
}

static atomic_bool exit_was_called; /* and not reached by a return from main */

static void write_exit(int status)
{
    struct line line;
    trace_begin(&line, EVENT_EXIT);
    line_number(&line, "status", status);
    line_flag(&line, "called", exit_was_called);
    trace_write(&line);
}

static bool loader_is_finished;

/* Before glibc 2.34, libdl's destructor may free the text of dlerror and keep the pointer, which
 * the next dlsym frees again. That destructor runs after this one, and before at_exit. */
__attribute__((destructor)) static void finish_before_libdl(void)
{
    if (strverscmp(gnu_get_libc_version(), "2.34") >= 0)
        return;
    loader_is_finished = true;
    if (!trace_is_started() || !process_is_own())
        return;
    interruptions_hold();
    last_loads_record(interruptions_in_handler());
    interruptions_allow();
}

void lifetime_note_call_of_exit(void)
{
    exit_was_called = true;
}

/* Registered before the program's own handlers and the destructors, so it runs after them. A
 * process with nothing to record makes no system call here: its sandbox may allow none. */
static void at_exit(int status, void *unused)
{
    (void)unused;
    listen_end(!(status & 0xFF)  ? FAREWELL_SUCCESS
               : exit_was_called ? FAREWELL_GAVE_UP
                                 : FAREWELL_FAILURE,
               NULL);
    bool build_failed = builds_is_failure(status & 0xFF);
    if (!(trace_is_started() || build_failed) || !process_is_own())
        return;
    interruptions_hold();
    /* A handler may have interrupted the program's malloc, so what needs memory is left out. */
    bool in_handler = interruptions_in_handler();
    if (trace_is_started() && !loader_is_finished)
        last_loads_record(in_handler);
    gpu_exit(status & 0xFF, !in_handler);
    if (build_failed && !in_handler)
        builds_note_failure();
    if (trace_is_started())
        write_exit(status & 0xFF);
    interruptions_allow();
    summary_print();
}

static void record_exit_at_once(void *status)
{
    write_exit(*(int *)status);
}

/* Signal handlers leave this way, so no lock of the loader's is taken, and no memory of malloc's.
 */
void lifetime_exit_at_once(int status)
{
    status &= 0xFF;
    listen_end(status ? FAREWELL_FAILURE : FAREWELL_SUCCESS, NULL);
    if (trace_is_started() && process_is_own())
        spare_stack_run_if_needed(record_exit_at_once, &status);
}

void lifetime_enter_sandbox(void)
{
    if (process_is_sandboxed() || (process_known_pid() && !process_is_own()))
        return;
    if (trace_is_started()) {
        trace_end_early("the program sandboxed itself (seccomp), and was not traced after that");
        summary_print();
    }
    listen_set(false);
    dispositions_stop();
    process_enter_sandbox();
}

void lifetime_prepare(void)
{
    if (process_known_pid())
        return;
    process_start(begin_child);
    address_sanitizer_show_library();
    environment_start();
    log_start();
    bool heard = !setting_is_off("CUDATRACE_LAST_WORDS") && !process_is_our_command();
    trace_start(process_known_pid(), heard);
    listen_set(heard);
    printf_yield_to_other_tools();
    dispositions_start();
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
    on_exit(at_exit, NULL);
    struct start_objects found = objects_start();
    gpu_start();
    redirect_start();
    if (found.gpu_library)
        trace_open();
    /* Other programs are spared the work until their first hook, if it can wait for a chdir. */
    if (found.gpu_library || found.relative_path)
        loads_catch_up();
}

static void start(void *unused)
{
    (void)unused;
    lifetime_prepare();
    trace_file_share_folder();
    builds_note_start();
}

__attribute__((constructor)) static void construct(int argc, char **argv)
{
    (void)argc;
    int saved = errno;
    process_set_arguments(argv);
    real_resolve();
    struct loader_error earlier = loader_error_take();
    loader_lock_run(start, NULL);
    loader_error_restore(earlier);
    errno = saved;
}
