#include "report/trace/start_cost.h"

#include "report/base/text.h"

struct span {
    int64_t start, end;
};

struct tally {
    const struct process *process;
    LIST(struct span) spans;
    struct start_cost cost;
};

static void step_add(struct tally *tally, const char *function, const char *file, int64_t start,
                     int64_t ns)
{
    bool unfinished = ns == NOT_KNOWN;
    ns = unfinished ? tally->process->latest - start : ns;
    *LIST_ADD(tally->spans) = (struct span){start, start + ns};
    if (ns > tally->cost.longest_ns)
        tally->cost = (struct start_cost){0, function, file, ns, unfinished};
}

static int compare_starts(const void *a, const void *b)
{
    int64_t x = ((const struct span *)a)->start, y = ((const struct span *)b)->start;
    return (x > y) - (x < y);
}

struct start_cost start_cost_of(const struct process *process)
{
    struct tally tally = {.process = process};
    EACH (load, process->loads)
        if (!load->needed && (load->ns != NOT_KNOWN || load->outcome == OUTCOME_UNFINISHED))
            step_add(&tally, "dlopen", text_or(load->path, load->requested), load->start, load->ns);
    /* NCCL's start waits for the slowest rank, so it is longest in the quickest. */
    EACH (call, process->calls)
        if (!call->parent && call->kind != CALL_NCCL)
            step_add(&tally, call->function, call->owner, call->start, call->ns);

    LIST_SORT(tally.spans, compare_starts);
    int64_t covered_until = 0;
    EACH (span, tally.spans)
        if (span->end > covered_until) {
            tally.cost.ns +=
                span->end - (span->start > covered_until ? span->start : covered_until);
            covered_until = span->end;
        }
    /* Of many short compiles only the first have times of their own. */
    EACH (call, process->calls)
        if (!call->parent && call->kind != CALL_START && call->kind != CALL_NCCL &&
            tally.cost.ns < process->latest)
            tally.cost.ns += call->repeat_wall_ns;
    tally.cost.ns = tally.cost.ns < process->latest ? tally.cost.ns : process->latest;
    memory_free(tally.spans.items);
    return tally.cost;
}
