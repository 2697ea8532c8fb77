#include "report/jit/sampled.h"

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/units.h"
#include "report/knowledge/compilers.h"

/* Tracing the program and hashing its keys are paid on every run, and can take seconds. */
static const double least_anew_share = 0.1, least_anew_seconds = 5;

struct totals {
    double seconds, anew_seconds;
};

static char *pid_key(const char *host, int pid)
{
    return text_format("%d %s", pid, text_or(host, ""));
}

static void watched_add(struct sampled *sampled, const struct watched *watched)
{
    bool compiles = false;
    EACH (span, watched->spans) {
        if (span->activity != ACTIVITY_COMPILE)
            continue;
        struct map_entry *entry = map_put(&sampled->by_compiler, span->compiler);
        struct totals *totals = entry->value = entry->value ? entry->value : NEW(struct totals);
        totals->seconds += units_seconds(span->ns);
        totals->anew_seconds += units_seconds(span->anew_ns);
        compiles = true;
    }
    if (!compiles)
        return;
    *LIST_ADD(sampled->compiling) = watched;
    map_put(&sampled->by_pid, pid_key(watched->watch->host, watched->pid))->value = (void *)watched;
}

struct sampled sampled_index(const struct trace *trace)
{
    struct sampled sampled = {.job_failed = ending_failed(trace_ending(trace))};
    EACH (watch, trace->watches)
        EACH (watched, (*watch)->processes)
            watched_add(&sampled, *watched);
    return sampled;
}

/* Of any other, to have seen no new work says nothing. */
static bool shows_new_work(const struct compiler *compiler)
{
    for (const struct entry_point *entry = compiler ? compiler->entries : NULL;
         entry && entry->role; entry++)
        if (entry->role == ENTRY_COMPILES_ANEW)
            return true;
    return compiler && compiler->programs;
}

bool sampled_is_warm(const struct sampled *sampled, const char *compiler)
{
    const struct totals *totals = map_get(&sampled->by_compiler, compiler);
    return totals && !sampled->job_failed && shows_new_work(compiler_find(compiler)) &&
           totals->anew_seconds < totals->seconds * least_anew_share &&
           totals->anew_seconds < least_anew_seconds;
}

/* `moment` is in seconds since 1970. */
static const char *compiler_at(const struct watched *watched, double moment)
{
    if (!watched)
        return NULL;
    moment -= (double)watched->watch->start_us / 1e6;
    for (size_t low = 0, high = watched->spans.count; low < high;) {
        size_t middle = (low + high) / 2;
        const struct watched_span *span = &watched->spans.items[middle];
        if (moment < units_seconds(span->start))
            high = middle;
        else if (moment > units_seconds(span->start + span->ns))
            low = middle + 1;
        else
            return span->activity == ACTIVITY_COMPILE ? span->compiler : NULL;
    }
    return NULL;
}

static const char *own_compiler_at(const struct sampled *sampled, const char *host, int pid,
                                   double moment)
{
    char *key = pid_key(host, pid);
    const struct watched *watched = map_get(&sampled->by_pid, key);
    memory_free(key);
    return compiler_at(watched, moment);
}

/* The ninja and the shell between a compiler and its nvcc leave no trace to link the two by. */
static struct driving_compiler program_driving(const struct sampled *sampled,
                                               const struct process *process, double moment)
{
    const char *program = path_base(process->exe);
    const char *name = own_compiler_at(sampled, process->host, process->ppid, moment);
    const struct compiler *marked = compiler_marked(
        text_format("%s %s", process->exe, texts_join(&process->argv, " ")), program);
    if (name)
        return (struct driving_compiler){name, true};
    EACH (watched, sampled->compiling) {
        const struct compiler *other = text_equal((*watched)->watch->host, process->host)
                                           ? compiler_find(compiler_at(*watched, moment))
                                           : NULL;
        if (other && (!name || other == marked) && compiler_runs(other, program))
            name = other->name;
    }
    return (struct driving_compiler){name || !marked ? name : marked->name, name != NULL};
}

/* A large job has a million calls, from a few files. */
static const char *marked_owner(struct sampled *sampled, const char *path)
{
    struct map_entry *entry = map_put(&sampled->by_owner, text_or(path, ""));
    if (!entry->value) {
        const struct compiler *marked = compiler_marked(path, NULL);
        entry->value = (void *)(marked ? marked->name : "");
    }
    return *(const char *)entry->value ? entry->value : NULL;
}

struct driving_compiler sampled_driving(struct sampled *sampled, const struct process *process,
                                        const struct call *call)
{
    double middle = (double)process->start_us / 1e6 + units_seconds(call->start) +
                    (call->ns > 0 ? units_seconds(call->ns) / 2 : 0);
    if (process->exe && text_equal(call->library, process->exe))
        return program_driving(sampled, process, middle);
    const char *name = sampled->compiling.count
                           ? own_compiler_at(sampled, process->host, process->pid, middle)
                           : NULL;
    return (struct driving_compiler){name ? name : marked_owner(sampled, call->owner),
                                     name != NULL};
}
