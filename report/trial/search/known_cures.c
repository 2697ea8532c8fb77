#include "report/trial/search/known_cures.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/pep440.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/packages/metadata.h"
#include "report/trace/good_runs.h"
#include "report/trial/search/rule_fixes.h"

/* Each rules out one way in which ranks reach each other. */
static const struct setting for_stuck_ranks[] = {
    {"NCCL_P2P_DISABLE", "1"}, {"NCCL_IB_DISABLE", "1"}, {"NCCL_SHM_DISABLE", "1"}};

static struct move move_of_requirement(const char *line)
{
    struct requirement requirement = metadata_requirement(line);
    const char *extras = text_format("[%s]", texts_join(&requirement.extras, ","));
    return (struct move){requirement.name,
                         .specifiers = text_format("%s%s", requirement.extras.count ? extras : "",
                                                   requirement.specifiers)};
}

/* A plain installation becomes a move for each package, so that each can be dropped or narrowed. */
static move_list moves_of_steps(const step_list *steps)
{
    move_list moves = {0};
    const struct step *only = steps->count == 1 ? steps->items : NULL;
    bool is_plain = only && only->kind == STEP_INSTALL && !only->index && !only->by_conda;
    for (size_t i = 0; is_plain && i < only->packages.count; i++) {
        is_plain = !strchr(only->packages.items[i], '/');
        *LIST_ADD(moves) = move_of_requirement(only->packages.items[i]);
    }
    if (is_plain && !only->upgrade)
        return moves;
    moves.count = 0;
    LIST_ADD(moves)->steps = *steps;
    return moves;
}

static void fix_propose(struct proposal *proposal, const struct finding *finding,
                        const struct fix *fix, int rank)
{
    struct fix own = fix_for_original(proposal->bench, fix);
    if (!fix_can_be_tried(proposal->bench, &own))
        return;
    step_list steps = own.steps;
    EACH (step, steps)
        rank = step->upgrade ? RANK_NEWEST + 1 : rank;
    bool replaces_held = false;
    EACH (step, steps)
        EACH (package, step->packages)
            replaces_held |=
                step->kind == STEP_INSTALL && package_is_held(metadata_requirement(*package).name);
    move_list moves = moves_of_steps(&steps);
    /* Where a rule says that the framework's own build is wrong, nothing else could help. */
    if (replaces_held && moves.count && !moves.items[0].name &&
        finding->rule->consequence == CONSEQUENCE_FAULT)
        rank += RANK_FRAMEWORK;
    proposal_add(proposal, moves, rank, text_format("the fix for %s", finding->rule->id));
}

void rule_cures_propose(struct proposal *proposal)
{
    int rank = RANK_RULE;
    EACH (each, proposal->fault->diagnosis->findings) {
        const struct finding *finding = *each;
        bool is_cause = finding->severity == SEVERITY_ERROR || finding == proposal->fault->finding;
        if (finding->severity == SEVERITY_NOTE || (!is_cause && finding->rule->consequence))
            continue;
        int own = is_cause ? rank++ : RANK_NEWEST;
        EACH (fix, finding->fixes) {
            fix_propose(proposal, finding, fix, own);
            own += RANK_NEXT_SUSPECT;
        }
    }
}

static void requirements_propose(struct proposal *proposal)
{
    const text_list *suspects = &proposal->fault->suspects;
    move_list all = {0};
    EACH (pin, proposal->stock->unmet) {
        bool by_suspect = texts_have(suspects, pin->requirer),
             of_suspect = texts_have(suspects, pin->name);
        if (!by_suspect && (!of_suspect || pin->extra))
            continue;
        struct move move = {pin->name, .specifiers = text_or(pin->specifiers, "")};
        const char *reason = text_format("as %s %s requires", pin->requirer, pin->requirer_version);
        bool is_pair = by_suspect && of_suspect;
        proposal_add_one(proposal, move, is_pair ? RANK_REQUIREMENT : RANK_SAME_DAY + 4, reason);
        if (!pin->extra && !moves_find(&all, pin->name) && !package_is_held(pin->name))
            *LIST_ADD(all) = move;
    }
    if (all.count > 1)
        proposal_add(proposal, all, RANK_SAME_DAY + 3, "all that these packages require");

    const struct conflict *conflict = proposal->fault->conflict;
    if (!conflict)
        return;
    EACH (line, conflict->requirements)
        proposal_add_one(proposal, move_of_requirement(*line), RANK_RULE + 1,
                         text_format("which %s declares", text_or(conflict->user.name, "the job")));
    if (conflict->wanted && conflict->provider.kind == PARTY_PACKAGE)
        proposal_add_one(proposal,
                         (struct move){conflict->provider.name, .specifiers = conflict->wanted},
                         RANK_RULE + 1, "as the error asks");
}

static void last_good_propose(struct proposal *proposal)
{
    const struct bench *bench = proposal->bench;
    const struct environment here = {.cwd = disk_real_path(".")};
    const struct process launch = {.argv = bench->command, .environment = &here};
    struct conflict_facts facts = {0};
    installed_list packages = {0};
    EACH (each, proposal->stock->packages)
        if ((*each)->metadata)
            *LIST_ADD(packages) = *each;
    if (bench->stock->python.prefix)
        good_run_compare(&launch, &bench->stock->python, &packages, &facts);
    move_list all = {0}, of_suspects = {0};
    EACH (change, facts.changes) {
        if (change->before)
            *LIST_ADD(all) = move_to(change->name, change->before);
        if (change->before && texts_have(&proposal->fault->suspects, change->name))
            *LIST_ADD(of_suspects) = move_to(change->name, change->before);
    }
    proposal_add(proposal, of_suspects, RANK_LAST_GOOD, "as in the last good run");
    proposal_add(proposal, all, RANK_LAST_GOOD + 1, "as in the last good run");
}

static bool loaded_nccl(const struct diagnosis *diagnosis)
{
    EACH (request, diagnosis->requests)
        if (text_starts(request->name, "libnccl.") && request->state == REQUEST_FOUND)
            return true;
    return false;
}

static void switches_propose(struct proposal *proposal)
{
    const struct fault *fault = proposal->fault;
    if (fault->kind != FAULT_HANG || !loaded_nccl(fault->diagnosis))
        return;
    for (size_t i = 0; i < COUNT(for_stuck_ranks); i++) {
        struct move move = {0};
        *LIST_ADD(move.steps) = step_set(for_stuck_ranks[i].name, for_stuck_ranks[i].value);
        proposal_add_one(proposal, move, RANK_RULE + 1,
                         "in case the ranks cannot reach each other");
    }
}

void known_cures_propose(struct proposal *proposal)
{
    rule_cures_propose(proposal);
    requirements_propose(proposal);
    last_good_propose(proposal);
    switches_propose(proposal);
}
