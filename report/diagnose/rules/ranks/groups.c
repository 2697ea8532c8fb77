#include "report/diagnose/rules/ranks/groups.h"

#include "report/base/path.h"
#include "report/diagnose/rules/wording/jit.h"
#include "report/diagnose/rules/wording/wording.h"

static const char *process_key(const char *host, int pid)
{
    return text_format("%d %s", pid, text_or(host, ""));
}

const char *rank_summary_lateness(const struct rank_summary *summary, const char *host, int pid)
{
    return summary->lateness.count ? map_get(&summary->lateness, process_key(host, pid)) : NULL;
}

static void lateness_note(struct rank_summary *summary)
{
    EACH (delay, summary->delays)
        EACH (peer, delay->late)
            map_put(&summary->lateness, process_key((*peer)->host, (*peer)->pid))->value =
                (void *)"kept others waiting";
    if (!summary->standstill)
        return;
    EACH (rank, summary->standstill->ranks)
        if (!rank->waits)
            map_put(&summary->lateness, process_key(rank->peer->host, rank->peer->pid))->value =
                (void *)"did not arrive";
}

struct rank_summary rank_summary_start(const struct trace *trace, const struct job_outcome *outcome)
{
    struct rank_summary summary = {.ranks = ranks_find(trace), .peers = peers_find(trace)};
    summary.standstill = standstill_find(trace, &summary.peers, outcome);
    summary.delays = delays_find(&summary.peers, summary.standstill);
    lateness_note(&summary);
    if (summary.ranks.count < 2)
        summary.ranks.count = 0;
    return summary;
}

const char *pick_describe(const struct pick *pick)
{
    const char *product = wording_product(pick->name);
    product += text_starts(product, "the ") ? sizeof "the" : 0;
    if (!pick->path)
        return text_format("no %s", product);
    if (pick_departure(pick) == DEPARTS_IN_RELEASE && pick->version)
        return text_format("%s %s", product, pick->version);
    return text_format("%s from %s",
                       pick_departure(pick) == DEPARTS_IN_RELEASE ? pick->name : product,
                       wording_path(pick->process, path_folder(pick->path)));
}

static const char *gpu_of(const struct rank *rank)
{
    EACH (process, rank->processes)
        if ((*process)->gpus.count)
            return wording_gpu(*process);
    return NULL;
}

static const char *lateness_of(const struct rank_summary *summary, const struct rank *rank)
{
    EACH (process, rank->processes) {
        const char *lateness = rank_summary_lateness(summary, rank->host, (*process)->pid);
        if (lateness)
            return lateness;
    }
    return NULL;
}

static int compare_departures(const void *a, const void *b)
{
    return (int)pick_departure(*(struct pick *const *)b) -
           (int)pick_departure(*(struct pick *const *)a);
}

static void group_join(struct rank_summary *summary, struct map *groups, struct rank *rank)
{
    struct rank_group group = {
        .unusual = picks_unusual(&summary->picks, rank),
        .gpu = gpu_of(rank),
        .outcome = ending_describe(&rank->own->ending, rank->own->running),
        .lateness = lateness_of(summary, rank),
    };
    LIST_SORT(group.unusual, compare_departures);
    struct buffer key = {0};
    buffer_format(&key, "%s %s %s", text_or(group.gpu, ""), group.outcome,
                  text_or(group.lateness, ""));
    EACH (pick, group.unusual)
        buffer_format(&key, " %p", (void *)*pick);
    struct map_entry *entry = map_put(groups, buffer_text(&key));
    if (!entry->value) {
        entry->value = *LIST_ADD(summary->groups) = NEW(struct rank_group);
        *(struct rank_group *)entry->value = group;
    }
    *LIST_ADD(((struct rank_group *)entry->value)->ranks) = rank;
}

static int compare_sizes(const void *a, const void *b)
{
    size_t x = (*(struct rank_group *const *)a)->ranks.count,
           y = (*(struct rank_group *const *)b)->ranks.count;
    return (x < y) - (x > y);
}

static int compare_starts(const void *a, const void *b)
{
    int64_t x = (*(struct rank *const *)a)->start.ns, y = (*(struct rank *const *)b)->start.ns;
    return (x > y) - (x < y);
}

void rank_summary_finish(struct rank_summary *summary)
{
    struct map groups = {0};
    rank_list by_start = {0};
    picks_count(&summary->picks, &summary->ranks);
    EACH (rank, summary->ranks) {
        group_join(summary, &groups, *rank);
        *LIST_ADD(by_start) = *rank;
    }
    LIST_SORT(summary->groups, compare_sizes);
    LIST_SORT(by_start, compare_starts);
    if (by_start.count) {
        summary->slowest = by_start.items[by_start.count - 1];
        summary->median_start_ns = by_start.items[(by_start.count - 1) / 2]->start.ns;
    }
}
