#include <string.h>

#include "report/base/path.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"

static const char report_there[] =
    "Make the report on the machine that ran the job, where its files can be looked at.";

/* With no facts, all that the loader did not find may well have one cause. */
static void check_absent(const struct examination *exam, finding_list *findings)
{
    problem_selection absent = exam_open_problems(exam, PROBLEM_MISSING);
    if (!absent.count)
        return;
    struct finding *finding = findings_explain(findings, exam, &absent,
                                               "the loader did not find %s; the cause is unknown",
                                               wording_products(&absent));
    finding_say_wanted(finding, exam, absent.items[0]);
    finding_say_loader(finding, exam, absent.items[0]);
    finding_say_others(finding, &absent);
    finding_advise(finding, report_there);
}

static void death_explain(const struct examination *exam, finding_list *findings,
                          const struct problem *problem)
{
    struct finding *finding =
        findings_explain(findings, exam, JUST(problem),
                         "the process ended while it was loading %s; the cause is unknown",
                         path_base(problem->name));
    finding_say(finding, "loading", "%s", wording_path(exam->process, problem->name));
    if (exam->ending.signal)
        finding_say(finding, "ended", "by signal %d (%s)", exam->ending.signal,
                    strsignal(exam->ending.signal));
    else if (exam->ending.known)
        finding_say(finding, "ended", "with exit status %d", exam->ending.status);
    else
        finding_wants(finding, (struct remedy){REMEDY_RUN_AGAIN, .summary = "See how it ends:"});
    if (finding->severity < SEVERITY_WARNING)
        finding->severity = SEVERITY_WARNING;
}

static void failure_explain(const struct examination *exam, finding_list *findings,
                            const struct problem *problem)
{
    struct finding *finding =
        findings_explain(findings, exam, JUST(problem),
                         "%s could not be loaded; the cause is unknown", path_base(problem->name));
    finding_say(finding, "wanted", "%s, by %s",
                wording_path(exam->process, problem->load->requested),
                text_or(path_base(problem->load->requester), "an unknown caller"));
    finding_say_loader(finding, exam, problem);
    finding_say_search(finding, exam, problem->lookup);
    if (!exam->process->facts)
        finding_advise(finding, report_there);
    else if (problem->missing.symbol)
        finding_advise(
            finding,
            "No library that was found has this symbol. Usually the file was built for another "
            "release of what it extends: install matching releases, or build it again.");
    else if (load_error_read(problem->load->error).kind == LOAD_ERROR_NOT_FOUND)
        finding_wants(finding, (struct remedy){REMEDY_RUN_AGAIN,
                                               .summary = "The file can be found now, so something "
                                                          "has changed since the run. Try again:"});
}

static void check_rest(const struct examination *exam, finding_list *findings)
{
    EACH (problem, exam->problems)
        if (exam_is_open(exam, problem) && problem->kind == PROBLEM_DIED)
            death_explain(exam, findings, problem);
        else if (exam_is_open(exam, problem) && problem->severity > SEVERITY_NOTE)
            failure_explain(exam, findings, problem);
}

const struct rule rule_load_failed = {
    .id = "load-failed",
    .layer = LAYER_LIBRARIES,
    .summary = "A load that matters failed, and no other rule explains it",
    .explanation =
        "The report shows the loader's own words and the places that were searched, and does not "
        "guess. A trace from another machine ends up here unless it was saved there, with "
        "cudatrace "
        "run or cudatrace report --save, because the cause lies in that machine's files.\n"
        "An undefined symbol that no library has usually means that an extension was built for "
        "another release of its framework.",
    .checks = {check_absent, check_rest},
};
