#include "report/trace/link.h"

#include "report/base/map.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/trace/statements.h"

enum { PLAIN_GENERATIONS = 4, MOST_GENERATIONS = 64 };

static int compare_starts(const void *a, const void *b)
{
    const struct process *x = *(struct process *const *)a, *y = *(struct process *const *)b;
    return (x->start_us > y->start_us) - (x->start_us < y->start_us);
}

static void redirects_mark(struct process *process)
{
    EACH (redirect, process->redirects)
        EACH (load, process->loads) {
            bool is_the_call = !load->needed && load->id == redirect->load;
            bool is_the_file = redirect->needed
                                   ? load->needed && load->parent == redirect->load &&
                                         (text_equal(load->requested, redirect->name) ||
                                          text_equal(load->path, redirect->target))
                                   : is_the_call;
            load->blocked |= redirect->action == REDIRECT_BLOCKED && is_the_call;
            load->redirected |= redirect->action != REDIRECT_REFUSED && is_the_file;
        }
}

static const char *pid_key(const struct process *process, int pid)
{
    return text_format("%d %s", pid, text_or(process->host, ""));
}

static void alive_until(struct process *image, const struct process *witness, int64_t time)
{
    int64_t end_us = witness->start_us - image->start_us + time / 1000;
    if (end_us > image->latest / 1000)
        image->latest = end_us * 1000;
}

/* The launcher knows how the job ended, also when that was by a signal. */
static void launch_merge(const struct process *launch, struct process *image)
{
    image->launched = true;
    if (!launch->ending.known)
        return;
    /* A process that is heard records its own end, unless a signal from outside gives it no time.
     */
    image->replaced =
        image->heard && !image->ending.known && !image->crash && !launch->ending.signal;
    image->ending = launch->ending;
    alive_until(image, launch, launch->latest);
}

/* A pid may come round again, so the child must be this parent's, and have begun in time. */
static void killed_children_link(struct process *parent, const struct map *newest_image)
{
    EACH (child, parent->killed_children) {
        struct process *image = map_get(newest_image, pid_key(parent, child->pid));
        if (!image || image->ppid != parent->pid ||
            image->start_us - parent->start_us > child->time / 1000)
            continue;
        child->image = image;
        if (!image->ending.known)
            alive_until(image, parent, child->time);
        image->ending = (struct ending){.known = true, .signal = child->signal};
    }
}

static bool load_is_inherited(const struct process *process, const struct load *load)
{
    for (const struct process *image = process->parent; image; image = image->parent)
        EACH (known, image->loads)
            if (known->requested == load->requested && known->real == load->real &&
                known->outcome == load->outcome)
                return true;
    return false;
}

static bool call_is_inherited(const struct process *process, const struct call *call)
{
    for (const struct process *image = process->parent; image; image = image->parent)
        EACH (known, image->calls)
            if (known->function == call->function && known->result == call->result)
                return true;
    return false;
}

static bool adds_to_inheritance(const struct process *process)
{
    EACH (load, process->loads)
        if (!load_is_inherited(process, load))
            return true;
    EACH (call, process->calls)
        if (!call_is_inherited(process, call))
            return true;
    return false;
}

/* What a process inherits is found by walking up its parents, so that walk is kept short: in a long
 * chain of forks, a child is tied to the last forebear that did something new. */
static const struct process *forebear_for_children(const struct process *process)
{
    int generations = 0;
    for (const struct process *image = process; image; image = image->parent)
        generations++;
    bool kept = generations <= PLAIN_GENERATIONS ||
                (generations <= MOST_GENERATIONS && adds_to_inheritance(process));
    return kept ? process : process->parent;
}

void trace_link(struct trace *trace)
{
    LIST_SORT(trace->processes, compare_starts);
    LIST_SORT(trace->launches, compare_starts);

    struct map newest_image = {0}, forebears = {0};
    EACH (each, trace->processes) {
        struct process *process = *each;
        redirects_mark(process);
        if (process->forked)
            process->parent = map_get(&forebears, pid_key(process, process->ppid));
        if (!process->traced)
            continue;
        struct map_entry *entry = map_put(&newest_image, pid_key(process, process->pid));
        struct process *earlier = entry->value;
        if (earlier && !earlier->ending.known && !process->forked && earlier->ppid == process->ppid)
            earlier->successor = process;
        entry->value = process;
        map_put(&forebears, entry->key)->value = (void *)forebear_for_children(process);
    }

    EACH (each, trace->processes)
        killed_children_link(*each, &newest_image);

    size_t kept = 0;
    EACH (each, trace->processes) {
        struct process *image =
            (*each)->traced ? NULL : map_get(&newest_image, pid_key(*each, (*each)->pid));
        if (image)
            launch_merge(*each, image);
        else
            trace->processes.items[kept++] = *each;
    }
    trace->processes.count = kept;
    trace_read_statements(trace);
}

static void start_failure_add(struct process *process, const char *name, const char *requester)
{
    EACH (load, process->loads)
        if (text_equal(load->requested, name))
            return;
    *LIST_ADD(process->loads) = (struct load){
        .requested = name,
        .requester = requester,
        .environment = process->environment,
        .ns = NOT_KNOWN,
        .count = 1,
        .outcome = OUTCOME_FAILED,
        .needed = true,
    };
}

void trace_link_start_failures(struct trace *trace)
{
    EACH (each, trace->processes) {
        struct process *process = *each;
        if (!process->launched || !process->facts || !ending_failed(&process->ending))
            continue;
        const struct retrace *start = &process->facts->program.start;
        EACH (lookup, start->lookups)
            if (!lookup->found && !(process->traced && text_equal(process->exe, start->program)))
                start_failure_add(process, lookup->name, lookup->requester);
        if (start->missing.provider)
            start_failure_add(process, path_base(start->missing.provider), start->missing.needer);
    }
}
