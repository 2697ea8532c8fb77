#include "report/diagnose/diagnosis.h"

#include "report/diagnose/fixes/fixes.h"
#include "report/diagnose/fixes/vouched.h"
#include "report/diagnose/log_caveats.h"
#include "report/diagnose/precedence.h"
#include "report/diagnose/rules/base/owners.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/wording/watch.h"

enum { MOST_GAPS_NAMED = 5 };

static void hosts_add(text_list *hosts, struct map *seen, const struct cohort *cohort)
{
    EACH (member, cohort->members)
        if ((*member)->host && !map_get(seen, (*member)->host)) {
            map_put(seen, (*member)->host)->value = seen;
            texts_add(hosts, (*member)->host);
        }
}

static void flaws_list(struct diagnosis *diagnosis)
{
    text_list flaws = {0};
    EACH (exam, diagnosis->exams) {
        package_selection packages = facts_packages(exam->facts);
        EACH (each, packages)
            if ((*each)->flaw)
                texts_add_once(&flaws, text_format("Not all is known about %s %s: its %s.",
                                                   (*each)->name, (*each)->version, (*each)->flaw));
        memory_free(packages.items);
    }
    for (size_t i = 0; i < flaws.count && i < MOST_GAPS_NAMED; i++)
        texts_add(&diagnosis->caveats, flaws.items[i]);
    if (flaws.count > MOST_GAPS_NAMED)
        texts_add(&diagnosis->caveats, "More packages have such faults in their metadata.");
}

static void caveats_list(struct diagnosis *diagnosis)
{
    const struct trace *trace = diagnosis->trace;
    for (size_t i = 0; i < trace->gaps.count && i < MOST_GAPS_NAMED; i++) {
        const struct gap *gap = &trace->gaps.items[i];
        texts_add(
            &diagnosis->caveats,
            text_format("The trace is incomplete: %s, line %lld: %s%s.", gap->file,
                        (long long)gap->line, gap->reason,
                        gap->count > 1 ? text_format(" (%lld times)", (long long)gap->count) : ""));
    }
    if (trace->gaps.count > MOST_GAPS_NAMED)
        texts_add(&diagnosis->caveats,
                  text_format("It has %zu more gaps.", trace->gaps.count - MOST_GAPS_NAMED));

    if (trace_ending(trace)->status == EXIT_LOADER && !diagnosis->counts[SEVERITY_ERROR])
        texts_add(
            &diagnosis->caveats,
            "Exit status 127 often means that some program could not start, which leaves no trace. "
            "Put cudatrace run directly in front of that program.");

    wording_watch_caveats(&diagnosis->caveats, trace);
    if (diagnosis->caches.count && !trace->watches.count && !trace->launches.count)
        texts_add(&diagnosis->caveats, "Compiling within Python, and waits for locks, were not "
                                       "timed. 'cudatrace run' would see them.");

    text_list hosts = {0}, unknown = {0};
    struct map seen = {0};
    EACH (cohort, diagnosis->cohorts) {
        if (cohort->first->facts)
            EACH (place, cohort->first->facts->unknown)
                texts_add_once(&unknown, *place);
        else if (!cohort->first->other_root)
            hosts_add(&hosts, &seen, cohort);
    }
    if (hosts.count)
        texts_add(&diagnosis->caveats,
                  text_format("What is installed on %s is unknown. To find out, run this there: "
                              "cudatrace report --save FILE TRACE",
                              hosts.count > 3 ? text_count(hosts.count, "other host")
                                              : texts_join_prose(&hosts)));
    if (unknown.count)
        texts_add(&diagnosis->caveats,
                  text_format("Unknown, because it did not answer in time: %s.",
                              texts_join(&unknown, ", ")));
}

/* Of processes that did the same, one may have been a mere probe and another what ended the job. */
static void speaker_choose(struct cohort *cohort, const struct job_outcome *outcome)
{
    EACH (member, cohort->members)
        if (outcome->root && (*member == outcome->root->process ||
                              (courses_get(&outcome->courses, *member)->involved &&
                               !courses_get(&outcome->courses, cohort->first)->involved)))
            cohort->first = *member;
}

/* Beside words or a signal that tell of another failure, a remark that there is no GPU would only
 * mislead. */
static finding_list without_asides(const finding_list *findings, const struct job_outcome *outcome)
{
    finding_list kept = {0};
    bool told =
        outcome->root && outcome->root->process->heard && outcome->root->kind != SYMPTOM_EXIT;
    EACH (each, *findings)
        if (!told || (*each)->severity > SEVERITY_NOTE || !(*each)->exam ||
            !finding_is_want_of_gpu((*each)->exam, *each))
            *LIST_ADD(kept) = *each;
    return kept;
}

struct diagnosis *diagnose(const struct trace *trace)
{
    struct diagnosis *diagnosis = NEW(struct diagnosis);
    *diagnosis = (struct diagnosis){.trace = trace, .cohorts = cohorts_find(trace)};
    diagnosis->outcome = outcome_find(trace);
    EACH (cohort, diagnosis->cohorts)
        speaker_choose(cohort, diagnosis->outcome);
    diagnosis->jit = jit_time_measure(trace);
    diagnosis->profile = profile_make(trace, diagnosis->jit);
    diagnosis->cache = cache_outlook_measure(diagnosis->jit);
    diagnosis->caches = cache_verdicts_make(trace, diagnosis->outcome, diagnosis->jit);
    lock_wait_list waits = lock_waits_find(trace);
    diagnosis->ranks = rank_summary_start(trace, diagnosis->outcome);
    EACH (cohort, diagnosis->cohorts)
        *LIST_ADD(diagnosis->exams) = examination_start(trace, diagnosis->outcome, cohort);
    EACH (exam, diagnosis->exams) {
        exam->cohorts = &diagnosis->cohorts;
        exam->jit = diagnosis->jit;
        exam->profile = diagnosis->profile;
        exam->cache = diagnosis->cache;
        exam->caches = diagnosis->caches;
        exam->waits = waits;
        precedence_apply_rules(exam);
        requests_add(&diagnosis->requests, exam);
        owners_of_loads(&diagnosis->packages, exam->process);
        redirects_add(&diagnosis->redirects, exam);
        if (diagnosis->ranks.ranks.count)
            picks_note(&diagnosis->ranks.picks, exam);
    }
    rank_summary_finish(&diagnosis->ranks);
    finding_list merged = precedence_merge(&diagnosis->exams, &diagnosis->ranks);
    diagnosis->findings = without_asides(&merged, diagnosis->outcome);
    EACH (finding, diagnosis->findings) {
        fixes_make(*finding);
        if (trace->log && !trace->log->here)
            fixes_keep_vouched(*finding);
        diagnosis->counts[(*finding)->severity]++;
    }
    if (trace->log)
        log_caveats_add(&diagnosis->caveats, trace->log, diagnosis->outcome);
    else
        caveats_list(diagnosis);
    flaws_list(diagnosis);
    return diagnosis;
}
