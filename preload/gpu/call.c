/* A call that looks like a repeat is not written at its beginning. It comes out later, with its
 * true time, if it or a call inside it turns out to be news after all. */
#include "preload/gpu/call.h"

#include "preload/base/hash.h"
#include "preload/base/lock.h"
#include "preload/gpu/call_repeats.h"
#include "preload/record/process.h"
#include "preload/record/summary.h"
#include "preload/record/trace.h"
#include "tracer/gpu/compiler_entry.h"

#include <stdlib.h>

enum {
    DISTINCT_MODULES_UNTIL = 20000, /* calls written; a job can go on making new modules for ever */
    PARENT_HELD_NANOSECONDS = 100000000,
};

/* Not on the stack: a callback may leave its call by an exception or a longjmp. */
struct call {
    struct call *next, *parent;
    struct call_facts facts;
    pthread_t thread;
    const void *stack;
    int pid;
    int64_t id; /* 0 while it is not written */
    int64_t began;
    bool has_children, logged;
};

/* Wall time during which calls of one kind were under way, each moment counted once. */
struct meter {
    int64_t active, written, since;
    int64_t any, folded_only; /* not yet handed to a call */
};

static struct lock calls_lock = LOCK_INITIALIZER;
static struct {
    struct call *active; /* of all threads, newest first */
    int64_t written;
    bool has_context;
    struct meter meters[CALL_KIND_COUNT];
} calls;

static bool is_compile(enum call_kind kind)
{
    return kind == CALL_COMPILER || kind == CALL_DRIVER_COMPILER;
}

/* Brings it up to date. NULL for a call inside one of its own kind, whose time is counted there. */
static struct meter *meter_of(const struct call *call, int64_t now)
{
    for (const struct call *outer = call->parent; outer; outer = outer->parent)
        if (outer->facts.kind == call->facts.kind)
            return NULL;
    struct meter *meter = &calls.meters[call->facts.kind];
    int64_t passed = now > meter->since ? now - meter->since : 0;
    meter->since += passed;
    meter->any += meter->active ? passed : 0;
    meter->folded_only += meter->active && !meter->written ? passed : 0;
    return meter;
}

static uint64_t key_of(const struct call *call)
{
    const struct call_facts *facts = &call->facts;
    const struct call *parent = call->parent;
    uint64_t parts[] = {
        (uintptr_t)facts->function,
        (uintptr_t)facts->library,
        (uintptr_t)facts->module.owner.path,
        (uintptr_t)facts->module.images,
        facts->sm,
        facts->before_context,
        calls.written < DISTINCT_MODULES_UNTIL ? facts->module.number : 0,
        !parent      ? 0
        : parent->id ? parent->id
                     : call_repeats_parent_id(key_of(parent)),
    };
    return hash_bytes(0, (const char *)parts, sizeof parts);
}

static void write_beginning(struct call *call, int64_t now)
{
    if (call->id)
        return;
    if (call->parent)
        write_beginning(call->parent, now);
    struct meter *meter = meter_of(call, now);
    if (meter) {
        int64_t covered = now - call->began;
        meter->folded_only -= covered < meter->folded_only ? covered : meter->folded_only;
        meter->written++;
    }
    calls.written++;
    call->id = trace_next_id();
    event_write_call(&call->facts, call->id, call->parent ? call->parent->id : 0, call->began);
}

static bool may_wait(const struct call *call)
{
    const struct call_facts *facts = &call->facts;
    if (call->parent && !call->parent->id)
        return call->began - call->parent->began < PARENT_HELD_NANOSECONDS &&
               call_repeats_knows(key_of(call));
    enum fit fit = module_verdict(&facts->module, facts->sm).fit;
    bool predictable = facts->kind == CALL_INIT || facts->kind == CALL_CONTEXT ||
                       (facts->kind == CALL_MODULE && fit != FIT_NO_CODE &&
                        (fit != FIT_JIT || calls.written < DISTINCT_MODULES_UNTIL));
    return call_repeats_expect(key_of(call), predictable, call->began);
}

/* What NCCL asks of CUDA as it starts counts as if the program had asked. */
struct call *call_enclosing(const void *stack)
{
    lock_take(&calls_lock);
    struct call *call = calls.active;
    while (call && (call->thread != pthread_self() || (uintptr_t)call->stack <= (uintptr_t)stack ||
                    call_kind_is_aside(call->facts.kind)))
        call = call->next;
    lock_release(&calls_lock);
    return call;
}

const struct call_facts *call_facts(const struct call *call)
{
    return &call->facts;
}

struct call *call_begin(const struct call_facts *facts, struct call *parent, const void *stack)
{
    struct call *call = malloc(sizeof *call);
    if (!call)
        return NULL;
    *call = (struct call){.parent = parent, .facts = *facts, .thread = pthread_self()};
    call->stack = stack;
    call->pid = process_known_pid();
    if (parent)
        parent->has_children = true;

    lock_take(&calls_lock);
    call->began = trace_now();
    calls.has_context |= facts->kind == CALL_CONTEXT;
    call->facts.before_context = facts->kind == CALL_DRIVER_COMPILER && !calls.has_context;
    call->next = calls.active;
    calls.active = call;
    struct meter *meter = meter_of(call, call->began);
    if (meter)
        meter->active++;
    if (!may_wait(call))
        write_beginning(call, call->began);
    lock_release(&calls_lock);
    return call;
}

/* Returns the wall time that the closing line is to count for it. */
static int64_t record_end(struct call *call, const struct call_ending *ending)
{
    int64_t ns = ending->time - call->began;
    struct meter nested = {.any = 0, .folded_only = ns}, *meter = meter_of(call, ending->time);
    meter = meter ? meter : &nested;
    struct repeated_call folded = {key_of(call), ending->result, call->has_children, ending->time,
                                   ns,           ending->cpu,    meter->folded_only};
    if (!call->id && call_repeats_fold(&folded)) {
        meter->folded_only = 0;
    } else {
        write_beginning(call, ending->time);
        event_write_call_end(call->id, ending);
        folded.key = key_of(call); /* its parent may have got an id just now */
        call_repeats_remember(&folded, call->id);
        meter->written--;
    }
    meter->active--;
    int64_t wall = meter->any;
    meter->any = 0;
    return wall;
}

/* Calls of this thread that began inside it and are still listed were left without returning. */
static void unlist(const struct call *call)
{
    struct call **link = &calls.active;
    while (*link && *link != call) {
        if ((*link)->thread == call->thread) {
            (*link)->parent = NULL;
            *link = (*link)->next;
        } else {
            link = &(*link)->next;
        }
    }
    if (*link)
        *link = call->next;
}

static bool is_start_of_driver(const struct call *call, int64_t nanoseconds)
{
    const struct call_facts *parent = call->parent ? &call->parent->facts : NULL;
    struct compiler_entry entry = {.parent = parent ? parent->function : NULL,
                                   .parent_kind = parent ? parent->kind : CALL_OTHER,
                                   .before_context = call->facts.before_context,
                                   .nanoseconds = nanoseconds};
    return call->facts.kind == CALL_DRIVER_COMPILER && !compiler_entry_compiles(&entry);
}

static void tell_user(struct call *call, int64_t nanoseconds, int64_t wall)
{
    summary_count_gpu_call();
    if (is_start_of_driver(call, nanoseconds))
        return;
    if (is_compile(call->facts.kind) && !(call->parent && is_compile(call->parent->facts.kind)))
        summary_count_compile(wall);
    if ((call->logged || log_slow_call(&call->facts, nanoseconds)) && call->parent)
        call->parent->logged = true;
}

void call_end(struct call *call, const struct call_ending *ending)
{
    if (call && call->pid == process_identify()) {
        lock_take(&calls_lock);
        int64_t wall = record_end(call, ending);
        unlist(call);
        lock_release(&calls_lock);
        tell_user(call, ending->time - call->began, wall);
    }
    free(call);
}

void calls_flush(void)
{
    lock_take(&calls_lock);
    call_repeats_flush();
    lock_release(&calls_lock);
}

void calls_after_fork(void)
{
    lock_reset(&calls_lock);
    memset(&calls, 0, sizeof calls);
    call_repeats_after_fork();
}
