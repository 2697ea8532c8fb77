#include "report/diagnose/rules/analysis/jit_forecast.h"

#include <math.h>

#include "report/base/version.h"
#include "report/diagnose/rules/wording/jit.h"
#include "report/jit/gpu_state.h"
#include "report/knowledge/releases.h"
#include "tracer/gpu/catalog.h"

static bool is_still_to_come(const struct examination *exam)
{
    if (exam->predicted)
        return true;
    if (exam->jit->heaviest || !exam->driver.held || exam->explained.gpu)
        return false;
    EACH (problem, exam->problems)
        if (problem->severity > SEVERITY_NOTE)
            return false;
    EACH (call, exam->process->calls)
        if (call->kind == CALL_MODULE || call_code_error(call) ||
            (call->kind == CALL_CONTEXT && call->parent && !call->result))
            return false;
    return true;
}

bool code_is_along_for_the_ride(const struct examination *exam, const struct library_code *code)
{
    const struct library *library = catalog_find(code->path);
    if (library || framework_of_file(exam->facts, code->path))
        return exam->framework && library && library->use == USE_SELDOM;
    const struct package *owner = facts_owner(exam->facts, code->path);
    EACH (other, exam->facts->jit.code)
        if (owner && other != code && other->sm == code->sm && code_is_mostly_native(other) &&
            !catalog_find(other->path) && facts_owner(exam->facts, other->path) == owner)
            return true;
    return false;
}

/* Under lazy loading such PTX costs nothing until one of its kernels is used. */
static bool ptx_may_lie_idle(const struct examination *exam, const struct library_code *code,
                             const struct jit_settings *settings)
{
    const struct copy *copy = facts_copy(exam->facts, code->path);
    const char *cuda =
        text_or(exam->framework ? exam->framework->cuda : NULL, copy ? copy->cuda : NULL);
    if (settings->eager || (cuda && version_compare(cuda, RELEASE_FIRST_WITH_LAZY_LOADING) < 0))
        return false;
    return code_is_along_for_the_ride(exam, code) ||
           (code_is_mostly_native(code) && !settings->forced_by);
}

static int compare_rows(const void *left, const void *right)
{
    int64_t a = ((const struct forecast_row *)left)->ptx_bytes,
            b = ((const struct forecast_row *)right)->ptx_bytes;
    return (a < b) - (a > b);
}

struct jit_forecast jit_forecast_make(const struct examination *exam)
{
    static const double largest = 1e15;
    struct jit_forecast forecast = {0};
    if (!is_still_to_come(exam))
        return forecast;
    struct jit_settings settings = process_jit_settings(exam->process);
    code_list code = process_code(exam->process);
    EACH (each, code) {
        int64_t ptx_bytes = code_ptx_bytes(*each, &settings);
        if (ptx_bytes <= 0 || ptx_may_lie_idle(exam, *each, &settings))
            continue;
        *LIST_ADD(forecast.rows) = (struct forecast_row){*each, ptx_bytes};
        forecast.ptx_bytes = fmin(forecast.ptx_bytes + (double)ptx_bytes, largest);
        forecast.modules = fmin(forecast.modules + fmax((double)(*each)->ptx_modules, 0), largest);
    }
    LIST_SORT(forecast.rows, compare_rows);
    forecast.cost = jit_cost_estimate((uint64_t)forecast.ptx_bytes, (uint64_t)forecast.modules);
    return forecast;
}

struct refusal exam_refusal(const struct examination *exam)
{
    return exam->explained.gpu ? (struct refusal){0}
                               : refusal_first(exam->process, exam->fate.gpu_in_doubt);
}

struct finding *findings_explain_refusal(finding_list *findings, const struct examination *exam,
                                         const struct refusal *refusal, const char *headline)
{
    struct finding *finding =
        findings_add(findings, refusal->overcome ? SEVERITY_NOTE : SEVERITY_ERROR, BASIS_MEASURED,
                     "%s", headline);
    finding_bears(finding, cost_of_refusal(&exam->fate, refusal));
    finding_say_refusal(finding, exam, refusal);
    return finding;
}
