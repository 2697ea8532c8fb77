#include "report/diagnose/precedence.h"

#include "report/diagnose/outcome/loads.h"
#include "report/diagnose/outcome/timing.h"
#include "report/diagnose/rules/base/owners.h"
#include "report/diagnose/rules/table.h"
#include "report/jit/gpu_state.h"
#include "report/knowledge/system_libraries.h"

static void finding_accept(struct examination *exam, const struct rule *rule,
                           struct finding *finding)
{
    finding->rule = rule;
    if (!finding->packages.count)
        finding->packages = owners_of_finding(exam, finding);
    if (exam->predicted)
        finding->basis = BASIS_PREDICTED;
    else if (!finding->whole_job)
        EACH (member, exam->cohort->members)
            *LIST_ADD(finding->processes) = *member;
    *LIST_ADD(exam->findings) = finding;

    EACH (problem, finding->explains.problems)
        *LIST_ADD(exam->explained.problems) = *problem;
    EACH (held, finding->explains.libraries)
        *LIST_ADD(exam->explained.libraries) = *held;
    exam->explained.gpu |= finding->explains.gpu;
}

/* A program that looked for a GPU, on a machine that has none, and went on without, would have
 * gained nothing from its libraries. */
static bool libraries_are_moot(const struct examination *exam)
{
    if (!exam_has_no_gpu(exam) || !exam->explained.gpu || exam->driver.held ||
        !exam->ending.known || ending_failed(&exam->ending) || exam->predicted)
        return false;
    EACH (finding, exam->findings)
        if ((*finding)->rule->layer == LAYER_DRIVER && (*finding)->severity == SEVERITY_ERROR)
            return true;
    return false;
}

/* Where no program has failed for want of a GPU, that is a fault only if there should be one. */
static bool absent_gpu_is_expected(const struct examination *exam)
{
    if (exam->predicted)
        return exam->trace->other_gpu || !system_shows_gpu(&exam->facts->system);
    return exam->process->facts && exam_job_succeeded(exam) && !exam_shows_gpu(exam);
}

static bool is_about_gpu_libraries(const struct finding *finding)
{
    bool of_gpu = !finding->explains.problems.count;
    EACH (problem, finding->explains.problems)
        of_gpu |= problem_involves_gpu(*problem) && !system_library_find((*problem)->name);
    return of_gpu && finding->rule->layer == LAYER_LIBRARIES && !finding->rule->with_or_without_gpu;
}

static void severities_settle(const struct examination *exam)
{
    bool moot = libraries_are_moot(exam), expected = absent_gpu_is_expected(exam);
    bool other_cause = false;
    EACH (each, exam->findings)
        other_cause |= (*each)->fatal && !finding_is_want_of_gpu(exam, *each);
    EACH (each, exam->findings) {
        (*each)->fatal &= !(other_cause && finding_is_want_of_gpu(exam, *each));
        const struct rule *rule = (*each)->rule;
        if ((moot && is_about_gpu_libraries(*each)) ||
            (expected && rule->consequence == CONSEQUENCE_NO_GPU))
            (*each)->severity = SEVERITY_NOTE;
    }
}

/* What was measured has been told once. A job that ended well may never touch the other GPU. */
static void other_gpu_judge(struct examination *exam, const struct gpu *gpu)
{
    struct process process = *exam->process;
    process.judged_sm = gpu->sm;
    struct examination view = *exam;
    view.process = &process;
    view.gpu = gpu;
    for (const struct rule *const *rule = rules; *rule; rule++)
        for (size_t i = 0; (*rule)->for_each_gpu && i < MOST_CHECKS && (*rule)->checks[i]; i++) {
            finding_list returned = {0};
            (*rule)->checks[i](&view, &returned);
            EACH (finding, returned) {
                if ((*finding)->basis != BASIS_PREDICTED)
                    continue;
                if (!exam->predicted && exam_job_succeeded(exam) && exam_job_used_gpu(exam))
                    (*finding)->severity = SEVERITY_NOTE;
                finding_say(*finding, "",
                            "The machine has GPUs of several kinds. CUDA_VISIBLE_DEVICES can hide "
                            "this one.");
                finding_accept(exam, *rule, *finding);
            }
        }
}

static void check_apply(struct examination *exam, const struct rule *rule, rule_check *check)
{
    finding_list returned = {0};
    check(exam, &returned);
    EACH (finding, returned)
        finding_accept(exam, rule, *finding);
}

void precedence_apply_rules(struct examination *exam)
{
    for (const struct rule *const *rule = rules; *rule; rule++)
        if ((*rule)->first_check)
            check_apply(exam, *rule, (*rule)->first_check);
    for (const struct rule *const *rule = rules; *rule; rule++)
        for (size_t i = 0; i < MOST_CHECKS && (*rule)->checks[i]; i++)
            check_apply(exam, *rule, (*rule)->checks[i]);
    gpu_list others = process_other_gpus(exam->process);
    EACH (gpu, others)
        other_gpu_judge(exam, gpu);
    severities_settle(exam);
}

/* The worst first; then what ended the program; then the lower layer, on which the rest stands. */
static int compare_findings(const void *a, const void *b)
{
    const struct finding *x = *(struct finding *const *)a, *y = *(struct finding *const *)b;
    if (x->severity != y->severity)
        return (int)y->severity - (int)x->severity;
    return x->fatal != y->fatal ? y->fatal - x->fatal : (int)x->rule->layer - (int)y->rule->layer;
}

static void rank_findings_add(finding_list *all, const struct rank_summary *ranks)
{
    for (const struct rule *const *rule = rules; *rule; rule++) {
        finding_list returned = {0};
        if ((*rule)->check_ranks)
            (*rule)->check_ranks(ranks, &returned);
        EACH (finding, returned)
            (*LIST_ADD(*all) = *finding)->rule = *rule;
    }
}

finding_list precedence_merge(const examination_list *exams, const struct rank_summary *ranks)
{
    finding_list all = {0}, merged = {0};
    EACH (exam, *exams)
        EACH (finding, exam->findings)
            *LIST_ADD(all) = *finding;
    rank_findings_add(&all, ranks);
    LIST_SORT(all, compare_findings);

    /* One cause is one finding, however many processes met it. The worst case stands for all. */
    struct map first_of = {0}, counted = {0};
    EACH (each, all) {
        struct map_entry *entry =
            map_put(&first_of, text_format("%s %s", (*each)->rule->id, (*each)->headline));
        struct finding *first = entry->value;
        bool from_new_processes =
            (*each)->processes.count &&
            map_add_once(&counted,
                         text_format("%p %s", (void *)(*each)->processes.items[0], entry->key));
        if (!first)
            entry->value = *LIST_ADD(merged) = *each;
        else if (from_new_processes)
            EACH (process, (*each)->processes)
                *LIST_ADD(first->processes) = *process;
    }
    return merged;
}
