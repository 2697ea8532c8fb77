#include "report/base/units.h"
#include "report/diagnose/rules/analysis/sources.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"

enum { MOST_HOSTS = 3 };

static const double least_silence = 1.5, slow_rate = 10e6, unnoticed_bytes = 64e3;

static bool downloaded(const struct watched_source *seen)
{
    return seen->saved_to && (double)seen->bytes > unnoticed_bytes;
}

/* A client that is refused at once spends its time sleeping between its tries. */
static bool was_silent(const struct source_use *use)
{
    return !downloaded(&use->seen) &&
           (use->seen.connects || units_seconds(use->seen.silent_ns) >= least_silence ||
            profile_row_state(use->row) == THREAD_SLEEPING);
}

static bool hub_served_a_download(const source_use_list *uses)
{
    EACH (use, *uses)
        if (use->seen.is_hub && downloaded(&use->seen))
            return true;
    return false;
}

static void offline_advise(struct finding *finding, const struct source_use *use,
                           const char *summary, bool partial)
{
    struct fix fix = fix_of_step(summary, step_set("HF_HUB_OFFLINE", "1"));
    fix.partial = partial;
    fix.saves = use->row->seconds;
    finding_wants(finding, (struct remedy){.fix = fix});
}

static bool job_succeeded(const struct examination *exam)
{
    const struct ending *ending = trace_ending(exam->trace);
    return ending->known && !ending_failed(ending);
}

/* Offline, the client fails on any file that it has not cached. A job that succeeded though the Hub
 * gave it nothing needs no such file. */
static void hub_advise(struct finding *finding, const struct examination *exam,
                       const struct source_use *use)
{
    enum hub_copy copy = use->seen.hub_copy;
    if (job_succeeded(exam) &&
        (was_silent(use) || copy == COPY_OF_FILE || copy == COPY_OF_OTHERS)) {
        offline_advise(
            finding, use,
            "The job needed no download. Have it use its cache without asking the Hub:", false);
    } else if (copy == COPY_OF_FILE) {
        offline_advise(
            finding, use,
            "What it asked for is in its cache. If the rest is too, it need not ask the Hub:",
            true);
    } else {
        if (copy != COPY_UNKNOWN)
            finding_say(finding, "cache", "has %s",
                        copy == COPY_NONE ? "nothing of what was asked for"
                                          : "only other files of that repository");
        finding_advise(finding,
                       "Check that this machine can reach that host, and that HF_ENDPOINT and "
                       "HTTPS_PROXY are right. Or download the model on a machine that can, and "
                       "copy the Hub's cache here.");
    }
}

static void asker_say(struct finding *finding, const struct source_use *use)
{
    const struct profile_row *row = use->row;
    if (!row->owner)
        return;
    finding_say(finding, "asked", "by %s%s",
                use->seen.is_hub ? "Hugging Face's client" : python_function_title(row->owner),
                row->caller && row->caller != row->owner
                    ? text_format(", from %s", python_function_title(row->caller))
                    : "");
}

static struct finding *finding_start(finding_list *findings, const struct source_use *use,
                                     enum severity severity, const char *headline)
{
    struct finding *finding = findings_add(findings, severity, BASIS_MEASURED, "%s", headline);
    finding->whole_job = true;
    finding->key = use->row->what;
    asker_say(finding, use);
    return finding;
}

static void download_explain(const struct examination *exam, finding_list *findings,
                             const struct source_use *use)
{
    double rate = (double)use->seen.bytes / units_seconds(use->seen.ns + 1);
    if (rate >= slow_rate)
        return;
    struct finding *finding =
        finding_start(findings, use, SEVERITY_NOTE,
                      text_format("a download from %s took %s, at %s", use->row->what,
                                  units_duration(use->row->seconds), wording_rate(rate)));
    finding_say(finding, "saved", "%s, to %s", units_bytes((uint64_t)use->seen.bytes),
                wording_path(exam->process, use->seen.saved_to));
    finding_advise(finding, "Download it once before the job starts, or from a nearer mirror.");
}

/* The watcher cannot tell whether a silence ended in an answer or in a timeout. */
static void silence_advise(struct finding *finding, bool may_have_answered)
{
    finding_advise(
        finding,
        text_format("%s that this machine can reach that host, and whether it needs a proxy. If "
                    "the job can do without an answer, leave the request out or give it a shorter "
                    "timeout.",
                    may_have_answered ? "If it just takes that long to answer, as a model's server "
                                        "may, nothing is wrong. Otherwise check"
                                      : "Check"));
}

static void wait_explain(const struct examination *exam, finding_list *findings,
                         const source_use_list *uses, const struct source_use *use)
{
    const struct watched_source *seen = &use->seen;
    const char *time = units_duration(use->row->seconds), *host = use->row->what;
    bool silent = was_silent(use), retried = profile_row_state(use->row) == THREAD_SLEEPING;
    struct finding *finding = finding_start(
        findings, use, silent || seen->is_hub ? severity_of_loss(use->row->seconds) : SEVERITY_NOTE,
        text_format("the job waited %s for %s%s", time, host,
                    seen->connects ? ", which could not be reached"
                    : retried      ? ", trying it again and again"
                    : silent       ? ", which was silent"
                                   : ""));
    if (retried)
        finding_say(finding, "slept", "%s, between tries",
                    units_duration(use->row->state_seconds[THREAD_SLEEPING]));
    else if (silent && !seen->connects)
        finding_say(finding, "silent", "for %s at the longest",
                    units_duration(units_seconds(seen->silent_ns)));
    if (seen->is_hub && !hub_served_a_download(uses))
        hub_advise(finding, exam, use);
    else if (silent)
        silence_advise(finding, !seen->connects && !retried && job_succeeded(exam));
    else
        finding_advise(finding, "Check that this host answers from here. If it does, and the "
                                "answer is the same at each start, keep that in a file.");
}

static void doubt_explain(finding_list *findings, const struct source_use *use)
{
    struct finding *finding = finding_start(
        findings, use, SEVERITY_NOTE,
        text_format("the job was idle for %s, with a connection open to %s, which was silent",
                    units_duration(use->row->seconds), use->row->what));
    finding->basis = BASIS_INFERRED;
    finding_advise(finding, "If the job was meant to be idle, nothing is wrong. If it was waiting "
                            "for an answer, check that this machine can reach that host.");
}

static void check(const struct examination *exam, finding_list *findings)
{
    source_use_list uses = source_uses(exam, ACTIVITY_NETWORK);
    EACH (use, uses) {
        if (findings->count >= MOST_HOSTS || !use->seen.what ||
            !profile_loss_matters(exam->profile, use->row->seconds, use->row->longest_piece))
            continue;
        if (downloaded(&use->seen))
            download_explain(exam, findings, use);
        else if (use->seen.may_idle && !use->seen.connects && was_silent(use))
            doubt_explain(findings, use);
        else
            wait_explain(exam, findings, &uses, use);
    }
}

const struct rule rule_slow_host = {
    .id = "slow-host",
    .layer = LAYER_CODE,
    .consequence = CONSEQUENCE_SLOW,
    .summary = "The job waited for a host that was silent or slow",
    .explanation =
        "Many libraries ask a server something as they start, and say nothing while they wait. On "
        "a "
        "machine whose firewall drops the packets, each request lasts until its timeout.\n"
        "Hugging Face's client asks the Hub about every file, also one that it has cached. "
        "HF_HUB_OFFLINE=1 stops that, but then a file that is not cached is an error. So it is "
        "advised only for a job that needed no download, or whose request was for a cached file.",
    .checks = {check},
};
