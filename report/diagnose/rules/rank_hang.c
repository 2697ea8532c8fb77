#include "report/base/units.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/ranks/groups.h"
#include "report/diagnose/rules/ranks/hang.h"
#include "report/diagnose/rules/remedy.h"

enum { MOST_GROUPS = 6 };

static void groups_say(struct finding *finding, const struct hang *hang)
{
    for (size_t i = 0; i < hang->groups.count; i++) {
        const struct hang_group *group = &hang->groups.items[i];
        const struct standing *first = group->first;
        if (i == MOST_GROUPS - 1 && hang->groups.count > MOST_GROUPS)
            finding_say(finding, "also", "ranks in %zu more places",
                        hang->groups.count - MOST_GROUPS);
        if (i >= MOST_GROUPS - 1 && i + 1 < hang->groups.count)
            continue;
        finding_say(
            finding, first->waits ? "waiting" : "absent", "%s: %s%s", group->who, group->doing,
            first->seconds > 0 ? text_format(", for %s", units_duration(first->seconds)) : "");
    }
    const struct stand *wait = hang->standstill->first->stand;
    if (hang->unseen)
        finding_say(finding, "unseen", "%s, of %lld in all", hang->unseen,
                    (long long)wait->world_size);
    if (wait->place == STAND_RENDEZVOUS && wait->master && hang->kind != HANG_ABSENT)
        finding_say(finding, "meet at", "%s", wait->master);
    if (wait->place < STAND_COLLECTIVE)
        finding_say(
            finding, "",
            "That call is no collective, but it waits for those that were started before it.");
}

static void absent_advise(struct finding *finding, const struct hang *hang)
{
    const struct hang_group *group = hang->groups.items;
    const struct standing *late = group->first;
    if (late->stand && late->stand->stopped && hang->standstill->lasts && group->peers.count == 1)
        finding_advise_step(finding, text_format("Let it go on, on %s:", late->peer->host),
                            step_run(text_format("kill -CONT %d", late->peer->pid)));
    else if (late->gone)
        finding_advise(
            finding,
            text_format(
                "Every rank must make the same collective calls. Find why %s "
                "left early: a condition on the rank, or fewer batches than the others have.",
                group->who));
    else if (hang->standstill->progress)
        finding_advise(
            finding,
            text_format("This may be no hang, since %s was at work when last seen. If that work "
                        "is slow, do it before the job starts or share it among the ranks.",
                        group->who));
    else
        finding_advise(finding, text_format("Look at the place where %s stands. The others only "
                                            "wait for it, so no setting of the link will help.",
                                            group->who));
}

static void unseen_advise(struct finding *finding, const struct hang *hang)
{
    if (hang->standstill->first->stand->place == STAND_RENDEZVOUS)
        finding_advise(
            finding,
            "Check that every rank was started, with the same MASTER_ADDR, MASTER_PORT and "
            "WORLD_SIZE (for torchrun, --nnodes), and that the other hosts can reach that port.");
    finding_advise(
        finding,
        "To see where the others stand, save a trace on each host with 'cudatrace attach PID "
        "-o %h.gz', and give them all to 'cudatrace report'.");
}

static void calls_advise(struct finding *finding, const struct hang *hang)
{
    struct fix check = fix_of_step(hang->kind == HANG_MISMATCH
                                       ? "Make every rank call the same collectives in the same "
                                         "order; look for a condition on the rank. "
                                         "This has PyTorch name the first calls that differ:"
                                       : "The ranks may be in different calls of it, or in "
                                         "different groups. This has PyTorch check that:",
                                   step_set("TORCH_DISTRIBUTED_DEBUG", "DETAIL"));
    check.partial = true;
    finding_wants(finding, (struct remedy){.fix = check});
}

static void advise(struct finding *finding, const struct hang *hang)
{
    bool in_rendezvous = hang->standstill->first->stand->place == STAND_RENDEZVOUS;
    bool differ = hang->kind == HANG_MISMATCH ||
                  (hang->kind == HANG_INSIDE && hang->groups.count > 1 && !in_rendezvous);
    if (hang->kind == HANG_ABSENT && !hang->link_tests.count)
        absent_advise(finding, hang);
    else if (hang->kind == HANG_UNSEEN)
        unseen_advise(finding, hang);
    else if (differ)
        calls_advise(finding, hang);
    EACH (test, hang->link_tests)
        finding_wants(finding, (struct remedy){.fix = *test});
    if (hang->kind == HANG_INSIDE && in_rendezvous)
        finding_advise(finding, "Check that all ranks have the same MASTER_ADDR and MASTER_PORT, "
                                "and can reach that port.");
    else if (hang->kind == HANG_INSIDE && !differ)
        calls_advise(finding, hang);
}

/* Two seconds of `attach` may fall into a slow step of a healthy job. */
static enum severity severity_of(const struct standstill *standstill)
{
    if (standstill->cost.fatal)
        return SEVERITY_ERROR;
    bool doubtful = standstill->progress || standstill->first->stand->place < STAND_COLLECTIVE;
    return doubtful && !standstill_is_news(standstill) ? SEVERITY_NOTE : SEVERITY_WARNING;
}

static void check(const struct rank_summary *summary, finding_list *findings)
{
    const struct standstill *standstill = summary->standstill;
    if (!standstill)
        return;
    struct hang hang = hang_describe(standstill);
    struct finding *finding = findings_add(
        findings, severity_of(standstill),
        standstill->first->stand->place >= STAND_COLLECTIVE ? BASIS_MEASURED : BASIS_INFERRED, "%s",
        hang.headline);
    finding->whole_job = true;
    finding_bears(finding, standstill->cost);
    if (standstill->ended_by)
        *LIST_ADD(finding->explains.symptoms) = standstill->ended_by;
    groups_say(finding, &hang);
    advise(finding, &hang);
}

const struct rule rule_rank_hang = {
    .id = "rank-hang",
    .layer = LAYER_DRIVER,
    .with_or_without_gpu = true,
    .summary = "The ranks of a job stand still, waiting for each other",
    .explanation =
        "A collective returns only once every rank of its group has made the same call, and until "
        "then it is silent. If a rank has not arrived, the cause lies where that rank stands. If "
        "all "
        "are in different collectives, their code took different paths. If all are in the same "
        "one, "
        "the link between them may be at fault, which a setting can test.\n"
        "A rank stands still while its Python stack does not move and it exchanges nothing. The "
        "workers of a server that waits for requests raise nothing, and nor does a wait that is no "
        "longer than earlier ones in the same place.",
    .check_ranks = check,
};
