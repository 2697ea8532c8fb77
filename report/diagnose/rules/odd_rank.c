#include "report/base/path.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/ranks/groups.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "tracer/gpu/catalog.h"

/* The report's table of ranks shows the rest. */
enum { MOST_FINDINGS = 5 };

/* Hosts often differ in their drivers, and a job rarely minds. */
static bool matters(const struct pick *pick)
{
    bool both_drivers =
        catalog_find(pick->name)->family == FAMILY_DRIVER && pick->path && pick->poll->usual->path;
    return pick_departure(pick) == DEPARTS_IN_RELEASE && !both_drivers;
}

static const char *headline_for(const struct rank_summary *summary, const rank_list *ranks,
                                const struct pick *odd)
{
    const struct pick *usual = odd->poll->usual;
    size_t others = odd->poll->agreeing;
    const char *who = others + ranks->count != summary->ranks.count ? text_count(others, "other")
                      : others > 1 ? text_format("the other %zu", others)
                                   : "the other";
    const char *theirs = !usual->path ? "none"
                         : usual->version
                             ? usual->version
                             : text_format("%s from %s", odd->version ? usual->name : "it",
                                           wording_path(usual->process, path_folder(usual->path)));
    return text_format("%s %s %s; %s %s %s", ranks_describe(ranks),
                       ranks->count > 1 ? "have" : "has", pick_describe(odd), who,
                       others > 1 ? "have" : "has", theirs);
}

static const char *file_of(const struct pick *pick)
{
    return pick->path ? wording_path(pick->process, pick->path)
                      : text_format("%s was not found", pick->name);
}

static void cause_advise(struct finding *finding, const rank_list *ranks, const struct pick *odd)
{
    const char *own = text_or(process_variable(odd->process, "LD_LIBRARY_PATH"), "not set"),
               *usual = text_or(process_variable(odd->poll->usual->process, "LD_LIBRARY_PATH"),
                                "not set");
    if (text_equal(own, usual)) {
        text_list hosts = ranks_hosts(ranks);
        finding_advise(finding,
                       text_format("Install on %s what the other hosts have, or run every rank "
                                   "from one shared environment or container.",
                                   hosts.count > 1 ? "those hosts" : hosts.items[0]));
        return;
    }
    finding_say(finding, "", "LD_LIBRARY_PATH differs too:");
    finding_say(finding, "here", "%s", own);
    finding_say(finding, "others", "%s", usual);
    finding_advise(finding,
                   "Give every rank the same LD_LIBRARY_PATH. Look at wrapper scripts and shell "
                   "start-up files; mpirun passes it on with -x LD_LIBRARY_PATH.");
}

static void cause_explain(const struct rank_summary *summary, finding_list *findings,
                          const struct rank_group *group)
{
    const struct pick *odd = group->unusual.items[0];
    EACH (pick, group->unusual)
        odd = !matters(odd) && matters(*pick) ? *pick : odd;
    struct finding *finding =
        findings_add(findings, matters(odd) ? SEVERITY_WARNING : SEVERITY_NOTE, BASIS_MEASURED,
                     "%s", headline_for(summary, &group->ranks, odd));
    finding_say(finding, "here", "%s", file_of(odd));
    finding_say(finding, "others", "%s", file_of(odd->poll->usual));
    text_list also = {0};
    EACH (pick, group->unusual)
        if (pick_departure(*pick) > DEPARTS_IN_PLACE) {
            texts_add(&finding->libraries, text_or((*pick)->path, (*pick)->name));
            texts_add_once(&also, *pick == odd ? NULL : pick_describe(*pick));
        }
    if (also.count)
        finding_say(finding, "also", "%s", texts_join(&also, ", "));
    if (pick_departure(odd) == DEPARTS_PERHAPS)
        finding_say(finding, "", "Whether the two are of one release is unknown.");
    cause_advise(finding, &group->ranks, odd);
    EACH (rank, group->ranks)
        *LIST_ADD(finding->processes) = (*rank)->own;
}

static bool same_picks(const pick_list *a, const pick_list *b)
{
    for (size_t i = 0; i < a->count && a->count == b->count; i++)
        if (a->items[i] != b->items[i])
            return false;
    return a->count == b->count;
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(struct rank *const *)a)->number - (*(struct rank *const *)b)->number;
}

static void check(const struct rank_summary *summary, finding_list *findings)
{
    /* Groups that differ only in their GPU or their ending share one cause. */
    LIST(struct rank_group) causes = {0};
    EACH (each, summary->groups) {
        const pick_list *unusual = &(*each)->unusual;
        if (!unusual->count || pick_departure(unusual->items[0]) <= DEPARTS_IN_PLACE)
            continue;
        struct rank_group *cause = NULL;
        EACH (known, causes)
            cause = same_picks(&known->unusual, unusual) ? known : cause;
        if (!cause && causes.count == MOST_FINDINGS)
            continue;
        cause = cause ? cause : LIST_ADD(causes);
        cause->unusual = *unusual;
        EACH (rank, (*each)->ranks)
            *LIST_ADD(cause->ranks) = *rank;
    }
    EACH (cause, causes) {
        LIST_SORT(cause->ranks, compare_numbers);
        cause_explain(summary, findings, cause);
    }
}

const struct rule rule_odd_rank = {
    .id = "odd-rank",
    .layer = LAYER_LIBRARIES,
    .summary = "Some ranks of a job got other GPU libraries than the rest",
    .explanation =
        "The ranks of one job are meant to run the same code. One with another release of cuDNN or "
        "cuBLAS gives other numbers or sets the pace for all, and one with another NCCL can hang "
        "the job. The usual causes are a host that was updated alone, and a wrapper or shell "
        "start-up file that changes LD_LIBRARY_PATH.\n"
        "It is a note where only the driver differs, or where a library came from another folder "
        "and its version is unknown. The same release in another folder, and a library that only "
        "some ranks ask for, are no finding.",
    .check_ranks = check,
};
