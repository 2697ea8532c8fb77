#include "report/jit/timed_calls.h"

#include "report/base/text.h"
#include "report/base/units.h"
#include "report/jit/gpu_state.h"
#include "report/jit/start_evidence.h"
#include "tracer/gpu/compiler_entry.h"

const char *const timing_method_names[] = {"none",        "compiler", "stacks",
                                           "module-load", "start",    NULL};

/* A compile costs at least ten times this CPU time, and a load from the cache far less. */
static const double least_compile_cpu = 0.002, least_compile_cpu_per_byte = 1e-7;

/* A compiling thread gets this share of a core even on a crowded machine. */
static const double least_busy_share = 0.1;

static const double least_wait = 1;

struct scene {
    bool compiler_seen; /* then it is seen every time, and nothing need be inferred */
    struct start_evidence starts;
    int sm;
};

/* Code that is loaded before there is a context has no verdict of its own. */
static enum fit fit_of(const struct call *call, int sm)
{
    int fit = text_index(fit_names, call->fit);
    if (fit >= 0)
        return (enum fit)fit;
    if (sm && images_serve(call->images, IMAGE_CUBIN, sm))
        return FIT_NATIVE;
    return images_serve(call->images, IMAGE_PTX, sm) ? FIT_JIT : FIT_NO_CODE;
}

static struct scene scene_of(const struct process *process, const struct timed_call *items)
{
    struct scene scene = {.starts = start_evidence_of(process), .sm = (int)process_gpu(process).sm};
    for (size_t i = 0; i < process->calls.count; i++)
        scene.compiler_seen |= items[i].in_compiler && items[i].call->kind == CALL_DRIVER_COMPILER;
    return scene;
}

static bool is_busy(const struct timed_call *timed)
{
    return timed->own_cpu < 0 || timed->own_cpu >= timed->own_seconds * least_busy_share;
}

/* Of one call, where several are folded. An unfinished one is taken to have been busy. */
static double cpu_each(const struct timed_call *timed)
{
    return (timed->own_cpu < 0 ? timed->own_seconds : timed->own_cpu) / (double)timed->call->count;
}

static enum timing_method method_of(const struct timed_call *timed, const struct scene *scene)
{
    const struct call *call = timed->call;
    bool unfinished = call->ns == NOT_KNOWN;
    if (timed->in_compiler)
        return METHOD_COMPILER;
    if (scene->compiler_seen || !is_busy(timed) || call->kind == CALL_INIT ||
        call->kind == CALL_DRIVER_COMPILER || call->kind == CALL_OTHER ||
        call_kind_is_aside(call->kind))
        return METHOD_NONE;
    if (call->images && call->kind != CALL_START) {
        double least = least_compile_cpu + (double)call->ptx_bytes * least_compile_cpu_per_byte;
        bool compiled = timed->fit == FIT_JIT && !timed->holds_compile &&
                        (unfinished || cpu_each(timed) >= least);
        return compiled ? METHOD_MODULE_LOAD : METHOD_NONE;
    }
    /* A runtime that loads its code in the open has nothing else to compile. */
    bool compiled = !timed->holds_module && start_compiled(&scene->starts, call, cpu_each(timed));
    return compiled ? METHOD_START : METHOD_NONE;
}

/* A parent is written before its children, and ids grow. */
static struct timed_call *timed_call_find(struct timed_call *items, size_t count, int id)
{
    size_t low = 0, high = count;
    while (id && low < high) {
        size_t middle = (low + high) / 2;
        if (items[middle].call->id == id)
            return &items[middle];
        if (items[middle].call->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static struct timed_call timed_call_of(const struct process *process, const struct call *call)
{
    int64_t so_far = process->latest > call->start ? process->latest - call->start : 0;
    double seconds = units_seconds(call->ns == NOT_KNOWN ? so_far : call->ns);
    return (struct timed_call){
        .call = call,
        .start = units_seconds(call->start),
        .seconds = seconds,
        .own_seconds = seconds + units_seconds(call->repeat_ns),
        .own_cpu = call->cpu_ns < 0
                       ? -1
                       : units_seconds(call->cpu_ns) + units_seconds(call->repeat_cpu_ns),
    };
}

/* 0 if the driver was not seen to start. */
static int first_start_id(const struct process *process)
{
    EACH (call, process->calls)
        if (call->kind == CALL_INIT)
            return call->id;
    return 0;
}

static bool is_in_compiler(const struct timed_call *timed, int start_id)
{
    const struct call *call = timed->call, *parent = timed->parent ? timed->parent->call : NULL;
    struct compiler_entry entry = {.parent = parent ? parent->function : NULL,
                                   .parent_kind = parent ? parent->kind : CALL_OTHER,
                                   .before_context = call->before_context || call->id < start_id,
                                   .unfinished = call->ns == NOT_KNOWN,
                                   .nanoseconds = (int64_t)(timed->seconds * 1e9)};
    return call->kind == CALL_COMPILER ||
           (call->kind == CALL_DRIVER_COMPILER && compiler_entry_compiles(&entry));
}

static double less(double amount, double part)
{
    return amount > part ? amount - part : 0;
}

static void child_attach(struct timed_call *child)
{
    struct timed_call *parent = child->parent;
    child->inside_compile = parent->inside_compile || parent->in_compiler;
    if (child->inside_compile)
        return;
    parent->own_seconds = less(parent->own_seconds, child->own_seconds);
    if (parent->own_cpu > 0 && child->own_cpu > 0)
        parent->own_cpu = less(parent->own_cpu, child->own_cpu);
}

struct timed_calls timed_calls_take(const struct process *process)
{
    size_t count = process->calls.count;
    struct timed_call *items = memory_alloc(count * sizeof *items);
    int start_id = first_start_id(process);
    for (size_t i = 0; i < count; i++) {
        items[i] = timed_call_of(process, &process->calls.items[i]);
        items[i].parent = timed_call_find(items, i, items[i].call->parent);
        items[i].in_compiler = is_in_compiler(&items[i], start_id);
        if (items[i].parent)
            child_attach(&items[i]);
    }

    struct scene scene = scene_of(process, items);
    for (size_t i = count; i-- > 0;) {
        struct timed_call *each = &items[i];
        if (each->inside_compile)
            continue;
        each->fit = fit_of(each->call, scene.sm);
        each->method = method_of(each, &scene);
        each->waited = !each->method && !is_busy(each) &&
                       each->own_seconds >= least_wait * (double)each->call->count;
        if (!each->parent)
            continue;
        each->next_sibling = each->parent->first_child;
        each->parent->first_child = each;
        each->parent->holds_compile |= each->method || each->holds_compile;
        each->parent->holds_module |= each->call->images || each->holds_module;
    }
    return (struct timed_calls){items, count};
}
