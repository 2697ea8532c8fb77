#include <math.h>

#include "report/base/units.h"
#include "report/diagnose/rules/analysis/jit_forecast.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/ranks/groups.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/peers.h"

enum { MOST_FINDINGS = 3, MOST_OCCUPATIONS = 3 };

static const double least_occupation_share = 0.1, most_share = 0.8;

static const char *occupation_words(const struct watched_stretch *stretch, bool in_full)
{
    return stretch ? wording_stretch(stretch, in_full) : "not started yet";
}

static const char *advice_for(const struct delay *delay, const struct watched_stretch *stretch)
{
    if (!stretch)
        return "It was started later than the others. Look at the launcher, and at its host's "
               "image or mounts.";
    if (!delay->wait)
        return "Give the ranks equal work in each step. If they have that, look for a slower or "
               "busier host.";
    switch (stretch->activity) {
    case ACTIVITY_NETWORK:
        return "Download once before the job starts, into a folder that all ranks read.";
    case ACTIVITY_READ:
        return "Copy what it reads to a local disk before the job starts.";
    case ACTIVITY_IMPORT:
        return "Look at the disk that holds its environment, and at what that rank alone imports.";
    case ACTIVITY_COMPILE:
    case ACTIVITY_WAIT:
        return "Fill the compiler's cache before the job starts, and let every rank use it.";
    default:
        return stretch->state == THREAD_COMPUTING
                   ? "Do that work once before the job starts and keep its result, or share it "
                     "among the ranks."
                   : "Shorten that wait: the whole job goes at the pace of its last rank.";
    }
}

static void occupations_say(struct finding *finding, const struct delay *delay)
{
    EACH (occupation, delay->occupations) {
        if (occupation < delay->occupations.items + MOST_OCCUPATIONS &&
            occupation->seconds >= delay->seconds * least_occupation_share)
            finding_say(finding, "it was", "%s" TEXT_CELL "%s", units_duration(occupation->seconds),
                        occupation_words(occupation->stretch, true));
    }
}

static void wait_say(struct finding *finding, const struct delay *delay, const peer_list *peers)
{
    const struct peer *waiter = delay->waiter;
    const char *who = wording_peers(&(peer_list){&waiter, 1, 1}, peers);
    if (!delay->wait) {
        finding_say(finding, "waited", "%s, a little at each of many collectives", who);
        return;
    }
    const char *users = wording_users_frames(delay->wait);
    finding_say(finding, "waited", "%s %s%s%s%s", who, wording_wait(delay->wait),
                users ? ", from " : "", text_or(users, ""),
                delay->waits > 1 ? text_format("; the longest of %zu waits took %s", delay->waits,
                                               units_duration(delay->longest))
                                 : "");
}

/* The one thing that took most of the time, and for how long. */
struct reason {
    const char *words; /* NULL if there is none */
    double seconds;
};

/* Where no single function took it, that is the innermost of the user's which called them all. */
static struct reason reason_of(const struct delay *delay)
{
    const struct occupation *chief = delay->occupations.items;
    const struct caller *innermost = NULL;
    if (!chief)
        return (struct reason){0};
    EACH (caller, delay->callers)
        if (caller->seconds >= delay->seconds * most_share &&
            (!innermost || caller->depth > innermost->depth))
            innermost = caller;
    if (chief->seconds < delay->seconds * most_share && innermost && innermost->depth)
        return (struct reason){
            text_format("in %s", wording_function(innermost->function->file,
                                                  innermost->function->function, 0)),
            innermost->seconds};
    return (struct reason){
        chief->seconds >= delay->seconds / 2 ? occupation_words(chief->stretch, false) : NULL,
        chief->seconds};
}

static void delay_explain(finding_list *findings, const struct delay *delay, const peer_list *peers)
{
    struct reason reason = reason_of(delay);
    size_t others = peers->count - delay->late.count;
    struct finding *finding = findings_add(
        findings, delay->seconds >= STALL_SECONDS ? SEVERITY_WARNING : SEVERITY_NOTE,
        !delay->wait || delay->wait->place >= STAND_COLLECTIVE ? BASIS_MEASURED : BASIS_INFERRED,
        "%s kept the other%s waiting for %s%s%s", wording_peers(&delay->late, peers),
        others > 1 ? text_format(" %zu", others) : "", units_duration(delay->seconds),
        reason.words ? ", " : "", text_or(reason.words, ""));
    finding->whole_job = true;
    occupations_say(finding, delay);
    wait_say(finding, delay, peers);
    if (delay->occupations.count)
        finding_advise(finding, advice_for(delay, delay->occupations.items->stretch));
    if (delay->wait)
        finding_saves(finding, fmin(reason.seconds, delay->seconds));
}

static void check(const struct rank_summary *summary, finding_list *findings)
{
    EACH (delay, summary->delays)
        if (findings->count < MOST_FINDINGS)
            delay_explain(findings, delay, &summary->peers);
}

const struct rule rule_slow_rank = {
    .id = "slow-rank",
    .layer = LAYER_CODE,
    .consequence = CONSEQUENCE_SLOW,
    .with_or_without_gpu = true,
    .summary = "Some ranks of a job kept the others waiting",
    .explanation =
        "Ranks wait for each other in the rendezvous and in every collective, so the time shows up "
        "in all ranks but the one that causes it. The finding names the rank that arrived last, "
        "and what that rank was doing while the others waited.\n"
        "It is a note from three seconds and a warning from five, if the waits took a tenth of the "
        "job's time or one of them took a minute.",
    .check_ranks = check,
};
