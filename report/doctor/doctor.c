#include "report/doctor/doctor.h"

#include <string.h>

#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/doctor/stack_layers.h"
#include "report/packages/frameworks.h"
#include "tracer/gpu/catalog.h"

const char *const outlook_names[] = {"ready", "slow", "doubtful", "no-gpu", "broken", NULL};

static enum outlook outlook_after(const struct finding *finding, bool other_gpu)
{
    enum consequence consequence = finding->rule->consequence;
    if (consequence == CONSEQUENCE_NO_GPU)
        return other_gpu ? OUTLOOK_READY : OUTLOOK_NO_GPU;
    if (finding->severity == SEVERITY_ERROR || consequence == CONSEQUENCE_CPU_ONLY)
        return OUTLOOK_BROKEN;
    if (finding->severity == SEVERITY_NOTE)
        return OUTLOOK_READY;
    return consequence == CONSEQUENCE_SLOW ? OUTLOOK_SLOW : OUTLOOK_DOUBTFUL;
}

static bool is_empty(const struct stack *stack, const struct examination *exam)
{
    EACH (held, exam->held)
        if (catalog_find(held->load->path)->family != FAMILY_DRIVER)
            return false;
    return !stack->package && exam->problems.count <= !exam->driver.held;
}

static const char *verdict_of(const struct stack *stack, const struct examination *exam,
                              bool other_gpu)
{
    const char *gpu = other_gpu ? "that GPU" : "the GPU";
    if (is_empty(stack, exam) && stack->outlook == OUTLOOK_NO_GPU)
        return "No usable GPU, no framework and no CUDA libraries were found.";
    if (is_empty(stack, exam) && stack->outlook != OUTLOOK_BROKEN)
        return exam->trace->other_driver || !exam->driver.held
                   ? "No framework and no CUDA libraries were found."
                   : "The driver is there, but no framework and no CUDA libraries were found.";
    if (other_gpu && !exam->driver.started && stack->outlook < OUTLOOK_NO_GPU)
        gpu = "that GPU, given a driver for it";
    else if (exam->trace->other_driver)
        gpu = text_format("%s with driver %s", gpu, exam->trace->other_driver);
    switch (stack->outlook) {
    case OUTLOOK_READY:
        return exam->gpu && exam->gpu->sm
                   ? text_format("%s should use %s, and start quickly.", stack->title, gpu)
                   : text_format("%s has its libraries. Which GPU it would get is unknown; name "
                                 "one with --gpu.",
                                 stack->title);
    case OUTLOOK_SLOW:
        return text_format("%s should use %s, but will be slow to start.", stack->title, gpu);
    case OUTLOOK_DOUBTFUL:
        return text_format("%s may use %s, but see the warnings.", stack->title, gpu);
    case OUTLOOK_NO_GPU:
        return text_format("%s has its libraries, but no GPU can be used here.", stack->title);
    case OUTLOOK_BROKEN:
        break;
    }
    return text_format("%s will not use %s as things stand.", stack->title, gpu);
}

static struct stack stack_of(const struct examination *exam, const struct package_check *check)
{
    bool other_gpu = exam->trace->other_gpu;
    struct stack stack = {.package = check ? &check->package : exam->framework};
    stack.title = stack.package ? framework_describe(stack.package) : "A program on this CUDA";
    stack_layers_list(&stack, exam, other_gpu);
    requests_add(&stack.requests, exam);
    EACH (finding, exam->findings)
        if (outlook_after(*finding, other_gpu) > stack.outlook)
            stack.outlook = outlook_after(*finding, other_gpu);
    stack.verdict = verdict_of(&stack, exam, other_gpu);
    return stack;
}

static const struct package_check *check_of(const package_check_list *checks, int pid)
{
    EACH (check, *checks)
        if (check->pid == pid)
            return check;
    return NULL;
}

/* That its files load does not clear a package that a finding blames. */
static struct package_check check_settled(struct package_check check, const finding_list *findings)
{
    EACH (finding, *findings)
        EACH (guilty, (*finding)->packages)
            if (check.state == CHECK_LOADS && (*finding)->severity > SEVERITY_NOTE &&
                (*finding)->rule->consequence != CONSEQUENCE_SLOW &&
                text_equal((*guilty)->name, check.package.name)) {
                check.state = CHECK_DOUBTFUL;
                check.reason = text_format("see %s", (*finding)->rule->id);
            }
    return check;
}

static int compare_checks(const void *a, const void *b)
{
    const struct package_check *x = a, *y = b;
    return x->state != y->state ? (int)x->state - (int)y->state
                                : strcmp(x->package.name, y->package.name);
}

struct doctor_report doctor_report_make(const struct trace *predicted)
{
    struct doctor_report report = {.diagnosis = diagnose(predicted), .found_nothing = true};
    const struct examination *first = report.diagnosis->exams.items;
    EACH (check, first->facts->checks)
        *LIST_ADD(report.checks) = check_settled(*check, &report.diagnosis->findings);
    LIST_SORT(report.checks, compare_checks);
    if (first->process->argv.count)
        report.python = wording_path(first->process, first->process->argv.items[0]);

    EACH (exam, report.diagnosis->exams) {
        const struct package_check *check = check_of(&report.checks, exam->process->pid);
        if (check && !check->is_stack)
            continue;
        struct stack *stack = LIST_ADD(report.stacks);
        *stack = stack_of(exam, check);
        report.found_nothing &= is_empty(stack, exam);
    }
    return report;
}
