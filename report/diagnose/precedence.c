#include "report/diagnose/precedence.h"

#include "report/base/path.h"
#include "report/diagnose/rules/base/owners.h"
#include "report/diagnose/rules/causes/failure.h"
#include "report/diagnose/rules/table.h"
#include "report/jit/gpu_state.h"
#include "report/knowledge/system_libraries.h"

static const char *key_of(const struct finding *finding, size_t check)
{
    struct buffer key = {0};
    buffer_format(&key, "%zu", check);
    EACH (package, finding->packages)
        buffer_format(&key, " %s=%s", (*package)->name, (*package)->version);
    if (finding->libraries.count)
        buffer_format(&key, " %s", path_base(finding->libraries.items[0]));
    return key.bytes;
}

static void finding_accept(struct examination *exam, const struct rule *rule, size_t check,
                           struct finding *finding)
{
    finding->exam = finding->exam ? finding->exam : exam;
    finding->rule = rule;
    if (!finding->packages.count)
        finding->packages = owners_of_finding(exam, finding);
    finding->key = text_format("%s %s", rule->id, text_or(finding->key, key_of(finding, check)));
    if (exam->predicted)
        finding->basis = BASIS_PREDICTED;
    else if (!finding->whole_job)
        EACH (member, exam->cohort->members)
            *LIST_ADD(finding->processes) = *member;
    *LIST_ADD(exam->findings) = finding;

    EACH (problem, finding->explains.problems)
        *LIST_ADD(exam->explained.problems) = *problem;
    EACH (symptom, finding->explains.symptoms)
        *LIST_ADD(exam->explained.symptoms) = *symptom;
    EACH (held, finding->explains.libraries)
        *LIST_ADD(exam->explained.libraries) = *held;
    exam->explained.gpu |= finding->explains.gpu;
}

/* A program that looked for a GPU, on a machine that has none, and went on without, would have
 * gained nothing from its libraries. */
static bool libraries_are_moot(const struct examination *exam)
{
    if (!exam_has_no_gpu(exam) || !exam->explained.gpu || exam->driver.held ||
        !exam->ending.known || exam->fate.gpu_in_doubt || exam->predicted)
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
    if (!exam->process->facts || exam_shows_gpu(exam))
        return false;
    if (!exam->process->heard || !exam->outcome->root)
        return exam->fate.job_succeeded;
    EACH (finding, exam->findings)
        if ((*finding)->cost.fatal && !(*finding)->cost.guessed &&
            !finding_is_want_of_gpu(exam, *finding))
            return true;
    return !exam->fate.gpu_in_doubt;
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
    EACH (each, exam->findings) {
        const struct rule *rule = (*each)->rule;
        if ((*each)->cost.fatal && !(*each)->cost.guessed)
            continue;
        if ((moot && is_about_gpu_libraries(*each)) ||
            (expected && rule->consequence == CONSEQUENCE_NO_GPU))
            (*each)->severity = SEVERITY_NOTE;
    }
}

/* What was measured has been told once. A job that ended well may never touch the other GPU. */
static void other_gpu_judge(struct examination *exam, const struct gpu *gpu)
{
    struct process *process = NEW(struct process);
    *process = *exam->process;
    process->judged_sm = gpu->sm;
    struct examination *view = NEW(struct examination);
    *view = *exam;
    view->process = process;
    view->gpu = gpu;
    for (const struct rule *const *rule = rules; *rule; rule++)
        for (size_t i = 0; (*rule)->for_each_gpu && i < MOST_CHECKS && (*rule)->checks[i]; i++) {
            finding_list returned = {0};
            (*rule)->checks[i](view, &returned);
            EACH (finding, returned) {
                if ((*finding)->basis != BASIS_PREDICTED)
                    continue;
                if (!exam->predicted && exam->fate.job_succeeded && exam_job_used_gpu(exam))
                    (*finding)->severity = SEVERITY_NOTE;
                finding_say(*finding, "",
                            "The machine has GPUs of several kinds. CUDA_VISIBLE_DEVICES can hide "
                            "this one.");
                (*finding)->exam = view;
                (*finding)->key = text_format("sm_%d %s", (int)gpu->sm, key_of(*finding, i));
                finding_accept(exam, *rule, i, *finding);
            }
        }
}

static void check_apply(struct examination *exam, const struct rule *rule, size_t check)
{
    finding_list returned = {0};
    (check == MOST_CHECKS ? rule->first_check : rule->checks[check])(exam, &returned);
    EACH (finding, returned)
        finding_accept(exam, rule, check, *finding);
}

void precedence_apply_rules(struct examination *exam)
{
    for (const struct rule *const *rule = rules; *rule; rule++)
        if ((*rule)->first_check)
            check_apply(exam, *rule, MOST_CHECKS);
    for (const struct rule *const *rule = rules; *rule; rule++)
        for (size_t i = 0; i < MOST_CHECKS && (*rule)->checks[i]; i++)
            check_apply(exam, *rule, i);
    gpu_list others = process_other_gpus(exam->process);
    EACH (gpu, others)
        other_gpu_judge(exam, gpu);
    severities_settle(exam);
}

static void answers_accept(struct examination *exam, finding_list *known)
{
    topic_answer_list answers = topics_answer(exam, known);
    EACH (answer, answers) {
        EACH (symptom, answer->symptoms)
            finding_explains_symptom(answer->finding, *symptom);
        if (answer->is_new) {
            finding_accept(exam, rule_find(answer->topic->finding), 0, answer->finding);
            *LIST_ADD(*known) = answer->finding;
        }
    }
    if (answers.count)
        severities_settle(exam);
}

/* Where the ranks were seen to stand still, one's complaint of the others needs no guesses. */
static finding_list answers_to_complaints(const finding_list *of_ranks)
{
    finding_list answers = {0};
    EACH (finding, *of_ranks)
        EACH (symptom, (*finding)->explains.symptoms)
            if (symptom_role(*symptom) == ROLE_CASCADE)
                *LIST_ADD(answers) = *finding;
    return answers;
}

/* A finding of any cohort may explain what another's process said, as for a compiler. */
static void topics_apply(const examination_list *exams, const finding_list *of_ranks)
{
    finding_list known = answers_to_complaints(of_ranks);
    EACH (exam, *exams)
        EACH (finding, exam->findings)
            *LIST_ADD(known) = *finding;
    EACH (exam, *exams)
        answers_accept(exam, &known);
}

/* The want of a GPU gives way to any other cause of the process's failure. */
static bool ended_program(const struct finding *finding)
{
    const struct examination *exam = finding->exam;
    if (exam && finding_is_want_of_gpu(exam, finding))
        EACH (other, exam->findings)
            if ((*other)->cost.fatal && !finding_is_want_of_gpu(exam, *other))
                return false;
    return finding->cost.fatal && finding->severity > SEVERITY_NOTE;
}

/* The worst first; then what ended the program; then the lower layer, on which the rest stands. */
static int compare_findings(const void *a, const void *b)
{
    const struct finding *x = *(struct finding *const *)a, *y = *(struct finding *const *)b;
    if (x->severity != y->severity)
        return (int)y->severity - (int)x->severity;
    int ending = ended_program(y) - ended_program(x);
    return ending ? ending : (int)x->rule->layer - (int)y->rule->layer;
}

static void rank_findings_add(finding_list *all, const struct rank_summary *ranks)
{
    for (const struct rule *const *rule = rules; *rule; rule++) {
        finding_list returned = {0};
        if ((*rule)->check_ranks)
            (*rule)->check_ranks(ranks, &returned);
        EACH (finding, returned) {
            (*finding)->rule = *rule;
            (*finding)->key = text_format("%s %zu", (*rule)->id, all->count);
            *LIST_ADD(*all) = *finding;
        }
    }
}

finding_list precedence_merge(const examination_list *exams, const struct rank_summary *ranks)
{
    finding_list all = {0}, merged = {0}, of_ranks = {0};
    rank_findings_add(&of_ranks, ranks);
    topics_apply(exams, &of_ranks);
    EACH (exam, *exams)
        EACH (finding, exam->findings)
            *LIST_ADD(all) = *finding;
    EACH (finding, of_ranks)
        *LIST_ADD(all) = *finding;
    LIST_SORT(all, compare_findings);

    /* One cause is one finding, however many processes met it. The worst case stands for all. */
    struct map first_of = {0}, counted = {0};
    EACH (each, all) {
        struct map_entry *entry = map_put(&first_of, (*each)->key);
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
