#include "preload/gpu/intercept.h"

#include "preload/base/hash.h"
#include "preload/base/interruptions.h"
#include "preload/gpu/cache.h"
#include "preload/gpu/call.h"
#include "preload/gpu/describe.h"
#include "preload/gpu/handles.h"
#include "preload/loader/objects.h"
#include "preload/record/process.h"
#include "preload/record/trace.h"

#include <errno.h>
#include <time.h>

struct visit {
    const struct wrapper *wrapper;
    const struct frame *frame;
    struct returned returned;
    int error_number; /* errno as the program had it, then as the function left it */
};

static void *argument(const struct visit *visit, const char *letter)
{
    return wrapper_argument(visit->wrapper, visit->frame, letter);
}

/* Passes on every argument register, and more of the stack than any hooked function takes. Only
 * an integer result is kept: every function here returns a status or a pointer. */
static void call_real(struct visit *visit)
{
    struct returned (*function)(uintptr_t, ...) = visit->wrapper->real;
    const uintptr_t *r = visit->frame->registers, *s = visit->frame->stack;
    const float_register *f = visit->frame->floats;
    interruptions_allow();
    errno = visit->error_number;
    visit->returned =
        function(r[0], r[1], r[2], r[3], r[4], r[5],
#if defined(__aarch64__)
                 r[6], r[7],
#endif
                 f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7], s[0], s[1], s[2], s[3], s[4], s[5],
                 s[6], s[7], s[8], s[9], s[10], s[11], s[12], s[13], s[14], s[15]);
    visit->error_number = errno;
}

static void note_registration(const struct visit *visit)
{
    const void *code = argument(visit, "i");
    interruptions_hold();
    objects_pin();
    struct module module = {.owner = owner_at(code, OWNER_REGISTRATION)};
    if (!module.owner.path) {
        module.owner = owner_at(visit->frame->return_address, OWNER_REGISTRATION);
        handle_set_module((uintptr_t)code, &module);
    }
    objects_unpin();
    candidates_add(&visit->wrapper->library->registrants, module.owner.path);
}

static void watch(struct visit *visit)
{
    if (hook_registers_code(visit->wrapper->hook))
        note_registration(visit);
    call_real(visit);
    if ((int)visit->returned.first != 0)
        return;
    void **function = argument(visit, "F");
    const int *version = argument(visit, "V");
    if (function)
        *function = wrapper_existing(*function);
    if (version)
        driver_note_version(&visit->wrapper->library->driver, *version);
}

static int64_t thread_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* A start often fails because the GPU is full, under a status that does not say so. The statuses
 * from 900 are those of a stream that is being captured, which is left in peace. */
static void note_memory(const struct hook *hook, struct call_ending *ending)
{
    if (!ending->result || hook->kind != CALL_START || ending->result / 100 == 9)
        return;
    for (const struct wrapper *each = wrappers; each < wrappers + wrappers_used; each++)
        if (each->real && each->hook->kind == CALL_INIT &&
            driver_ask_memory(&each->library->driver, &ending->gpu_free, &ending->gpu_total))
            return;
    ending->gpu_total = 0;
}

static struct call_ending ending_of(const struct visit *visit, int64_t cpu)
{
    const struct hook *hook = visit->wrapper->hook;
    struct call_ending ending = {.time = trace_now(), .cpu = cpu};
    int returned = (int)visit->returned.first;
    const int *status = hook_argument(hook, "E") < 0 ? &returned : argument(visit, "E");
    ending.has_result = status && hook->kind != CALL_DRIVER_COMPILER;
    ending.result = ending.has_result ? *status : 0;
    note_memory(hook, &ending);
    return ending;
}

static struct call_ending call_timed(struct visit *visit)
{
    int64_t cpu = thread_time();
    call_real(visit);
    interruptions_hold();
    return ending_of(visit, thread_time() - cpu);
}

/* The driver gives the address of an unloaded module out again, so each load makes every look-up a
 * new one. */
static atomic_uintptr_t loads_of_code;

/* What WHEN_FIRST_EACH goes by, as a handle. A name is known by its address and is never read. */
static uintptr_t look_up_key(const struct visit *visit)
{
    const struct wrapper *wrapper = visit->wrapper;
    uintptr_t parts[] = {(uintptr_t)wrapper, wrapper_subject(wrapper, visit->frame),
                         (uintptr_t)argument(visit, "s"), loads_of_code};
    return hash_bytes(0, (const char *)parts, sizeof parts);
}

static void note_success(const struct visit *visit, const struct call_facts *facts)
{
    const struct wrapper *wrapper = visit->wrapper;
    const struct hook *hook = wrapper->hook;
    const uintptr_t *created = argument(visit, "O");
    if (created)
        handle_set_module(*created, &facts->module);
    else if (argument(visit, "h") && argument(visit, "ip"))
        handle_set_module((uintptr_t)argument(visit, "h"), &facts->module);
    if (facts->module.number && hook_loads_library(hook) &&
        driver_loads_eagerly(&wrapper->library->driver))
        candidates_add(&wrapper->library->eager, facts->module.owner.path);

    if (argument(visit, "ip"))
        loads_of_code++;
    if (hook->when == WHEN_FIRST_EACH)
        handle_mark_used(look_up_key(visit));
    if (hook->when == WHEN_ONCE_EACH)
        handle_mark_used(wrapper_subject(wrapper, visit->frame));
    /* A runtime starts afresh on each device. Later on, a cudaFree is slow for other reasons. */
    if (hook->kind == CALL_START && (hook->when != WHEN_ONCE_EACH || wrapper->subject_mask))
        wrapper->library->started = hook_argument(hook, "d") < 0;
    if (hook->kind == CALL_INIT)
        driver_ask_gpus(&wrapper->library->driver);
}

static struct call *begin(const struct visit *visit, struct call_facts *facts)
{
    struct call *parent = call_enclosing(visit->frame);
    objects_pin();
    describe_call(facts, visit->wrapper, visit->frame, parent ? call_facts(parent) : NULL);
    objects_unpin();
    return call_begin(facts, parent, visit->frame);
}

static void record_if_failed(struct visit *visit)
{
    call_real(visit);
    if ((int)visit->returned.first == 0)
        return;
    process_identify();
    interruptions_hold();
    struct call_facts facts;
    struct call *call = begin(visit, &facts);
    struct call_ending ending = ending_of(visit, 0);
    call_end(call, &ending);
}

/* Some libraries look a kernel up before each launch, so this makes no system call. The name may
 * be another one in the same buffer, and the handle a new one. */
static void look_up_again(struct visit *visit)
{
    record_if_failed(visit);
    const uintptr_t *found = argument(visit, "O");
    if (found && (int)visit->returned.first == 0)
        handle_inherit_module(*found, wrapper_subject(visit->wrapper, visit->frame));
}

static void measure(struct visit *visit)
{
    const struct hook *hook = visit->wrapper->hook;
    struct driver *driver = &visit->wrapper->library->driver;
    process_identify();
    interruptions_hold();
    if (hook->provider == PROVIDER_DRIVER)
        cache_note_before();
    if (hook->kind == CALL_INIT) {
        trace_reread_environment(); /* the driver reads its variables now, and never again */
        driver_ask_version(driver);
    } else if (hook->provider == PROVIDER_DRIVER) { /* cuInit may have been a constructor's */
        driver_ask_gpus(driver);
    }

    struct call_facts facts;
    struct call *call = begin(visit, &facts);
    struct call_ending ending = call_timed(visit);
    call_end(call, &ending);
    if (ending.result == 0)
        note_success(visit, &facts);
}

struct returned intercept_call(const struct wrapper *wrapper, const struct frame *frame)
{
    struct visit visit = {.wrapper = wrapper, .frame = frame, .error_number = errno};
    bool inside_our_work = interruptions_allow(); /* a question that we put to the driver */
    if (process_is_sandboxed())
        call_real(&visit);
    else if (wrapper->hook->when == WHEN_NEVER)
        watch(&visit);
    else if (wrapper->hook->when == WHEN_FIRST && wrapper->library->started)
        record_if_failed(&visit);
    else if (wrapper->hook->when == WHEN_FIRST_EACH && handle_is_used(look_up_key(&visit)))
        look_up_again(&visit);
    else
        measure(&visit);
    if (inside_our_work)
        interruptions_hold();
    else
        interruptions_allow();
    errno = visit.error_number;
    return visit.returned;
}
