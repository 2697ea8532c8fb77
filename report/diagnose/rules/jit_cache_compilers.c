/* The caches of the compilers that Python drives. One finding stands for all, so that one paste
 * cures them all. */
#include "report/base/units.h"
#include "report/diagnose/rules/analysis/jit_forecast.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/caches.h"
#include "report/diagnose/rules/wording/wording.h"

static bool has_error(const struct examination *exam)
{
    EACH (finding, exam->findings)
        if ((*finding)->cost.fatal && !finding_is_want_of_gpu(exam, *finding))
            return true;
    return false;
}

static bool ended_job(const struct examination *exam, const struct cache_verdict *verdict)
{
    return verdict->cost.fatal && !has_error(exam);
}

static bool matters(const struct examination *exam, const struct cache_verdict *verdict)
{
    if ((verdict->cost.fatal || verdict->cost.guessed) && !has_error(exam))
        return true;
    return verdict->fault && verdict->seconds >= NOTABLE_SECONDS &&
           (!verdict->warm || verdict->fault == CACHE_ABSENT || verdict->fault == CACHE_OFF);
}

static enum severity severity_of(const struct examination *exam,
                                 const struct cache_verdict *verdict)
{
    if (ended_job(exam, verdict))
        return SEVERITY_ERROR;
    bool comes_back = verdict->fault > CACHE_NOT_KEPT || verdict->use.storage == STORAGE_CONTAINER;
    return comes_back && verdict->seconds >= STALL_SECONDS ? SEVERITY_WARNING : SEVERITY_NOTE;
}

static const char *headline_of(const struct examination *exam, const struct cache_verdict *verdict)
{
    const char *title = compiler_title(verdict->compiler->name),
               *fault = wording_cache_fault(verdict);
    if (ended_job(exam, verdict))
        return text_format("the cache of %s %s, which ends the job", title, fault);
    if (verdict->seconds < NOTABLE_SECONDS)
        return text_format("the cache of %s %s, which may be why the job failed", title, fault);
    return text_format("the cache of %s %s, so %s %s compiling again", title, fault,
                       verdict->stalls_again == ANSWER_YES ? "every run spends"
                                                           : "a later run may spend",
                       units_duration(verdict->seconds));
}

static void verdict_say(struct finding *finding, const struct cache_verdict *verdict)
{
    const struct cache_use *use = &verdict->use;
    finding_say(finding, "cache", "%s", wording_cache_row(verdict));
    if (use->off_by.count)
        finding_say(finding, "setting", "%s", texts_join(&use->off_by, ", "));
    if (use->refusal)
        finding_say(finding, "cause", "%s", use->refusal);
    if (verdict->fault == CACHE_UNFILLED)
        finding_say(finding, "", "It leaves out %s.", verdict->compiler->cache.left_out);
}

void check_compiler_caches(const struct examination *exam, finding_list *findings)
{
    verdict_selection faulty = {0};
    const struct cache_verdict *worst = NULL;
    EACH (verdict, exam->caches)
        if (matters(exam, verdict)) {
            *LIST_ADD(faulty) = verdict;
            worst =
                !worst || severity_of(exam, verdict) > severity_of(exam, worst) ? verdict : worst;
        }
    if (!worst || !exam_holds(exam, worst->process))
        return;
    struct finding *finding =
        findings_add(findings, severity_of(exam, worst),
                     worst->fault == CACHE_OFF ? BASIS_MEASURED : BASIS_INFERRED, "%s",
                     headline_of(exam, worst));
    finding->whole_job = true;
    if (ended_job(exam, worst))
        finding_bears(finding, worst->cost);
    EACH (verdict, faulty)
        verdict_say(finding, *verdict);
    finding_wants(finding, (struct remedy){REMEDY_CACHES, .caches = faulty});
    finding_advise_otherwise(finding, worst->compiler->advice);
}
