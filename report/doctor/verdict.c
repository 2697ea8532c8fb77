#include "report/doctor/verdict.h"

#include "report/diagnose/rules/base/rule.h"
#include "report/doctor/findings.h"
#include "report/packages/audit/gpu_stack.h"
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

bool stack_is_empty(const struct stack *stack, const struct examination *exam)
{
    EACH (held, exam->held)
        if (catalog_find(held->load->path)->family != FAMILY_DRIVER)
            return false;
    return !stack->package && exam->problems.count <= !exam->driver.held;
}

/* A framework that finds its libraries only if the program preloads them has a note that says so.
 */
static bool rests_on_program(const struct examination *exam)
{
    EACH (finding, exam->findings)
        if ((*finding)->severity == SEVERITY_NOTE && text_equal((*finding)->rule->id, "off-path"))
            return true;
    return false;
}

static const char *verdict_of(const struct stack *stack, const struct examination *exam,
                              bool other_gpu)
{
    const char *gpu = other_gpu ? "that GPU" : "the GPU";
    if (stack_is_empty(stack, exam) && stack->outlook == OUTLOOK_NO_GPU)
        return "No usable GPU, no framework and no CUDA libraries were found.";
    if (stack_is_empty(stack, exam) && stack->outlook != OUTLOOK_BROKEN)
        return exam->trace->other_driver || !exam->driver.held
                   ? "No framework and no CUDA libraries were found."
                   : "The driver is there, but no framework and no CUDA libraries were found.";
    if (other_gpu && !exam->driver.started && stack->outlook < OUTLOOK_NO_GPU)
        gpu = "that GPU, given a driver for it";
    else if (exam->trace->other_driver)
        gpu = text_format("%s with driver %s", gpu, exam->trace->other_driver);
    const char *subject = !stack->package ? stack->title
                          : stack->imported
                              ? text_format("%s can be imported, and by its files", stack->title)
                              : text_format("By its files, %s", stack->title);
    switch (stack->outlook) {
    case OUTLOOK_READY:
        if (rests_on_program(exam))
            return text_format("%s should use %s, if your program does as the note says.", subject,
                               gpu);
        return exam->gpu && exam->gpu->sm
                   ? text_format("%s should use %s, and start quickly.", subject, gpu)
                   : text_format("%s has its libraries. Which GPU it would get is unknown; name "
                                 "one with --gpu.",
                                 stack->title);
    case OUTLOOK_SLOW:
        return text_format("%s should use %s, but will be slow to start.", subject, gpu);
    case OUTLOOK_DOUBTFUL:
        return text_format("%s may use %s, but see the warnings.", stack->title, gpu);
    case OUTLOOK_NO_GPU:
        return text_format("%s has its libraries, but no GPU can be used here.", stack->title);
    case OUTLOOK_BROKEN:
        break;
    }
    return text_format("%s will not use %s as things stand.", stack->title, gpu);
}

static bool is_of_stack(const struct package_check *check, const struct stack *stack)
{
    return stack->package &&
           (text_equal(check->package.name, stack->package->name) ||
            (framework_set_of(check->package.name) & framework_set_of(stack->package->name)));
}

/* A fault between a framework and a package that only builds on it leaves the framework whole. */
static bool concerns_only(const struct finding *finding, const text_list *names)
{
    EACH (guilty, finding->packages)
        if (!texts_have(names, (*guilty)->name))
            return false;
    return true;
}

static void outlook_lower(struct stack *stack, enum outlook outlook)
{
    stack->outlook = outlook > stack->outlook ? outlook : stack->outlook;
}

static void outlook_find(struct stack *stack, const struct examination *exam,
                         const finding_list *findings, const package_check_list *checks)
{
    bool other_gpu = exam->trace->other_gpu;
    text_list rests_on = {0};
    texts_add_once(&rests_on, stack->package ? stack->package->name : NULL);
    EACH (check, *checks)
        if (is_of_stack(check, stack)) {
            rests_on = texts_joined(rests_on, check->rests_on);
            stack->imported |= check->imported;
            outlook_lower(stack, check->import_failed ? OUTLOOK_BROKEN : OUTLOOK_READY);
        }
    EACH (finding, exam->findings)
        if (!finding_is_of_environment(*finding))
            outlook_lower(stack, outlook_after(*finding, other_gpu));
    EACH (finding, *findings) {
        bool of_import = (*finding)->basis != BASIS_PREDICTED;
        if ((of_import || finding_is_of_environment(*finding)) && (*finding)->packages.count &&
            concerns_only(*finding, &rests_on))
            outlook_lower(stack,
                          (of_import || stack->imported) && (*finding)->severity > SEVERITY_NOTE
                              ? OUTLOOK_DOUBTFUL
                              : outlook_after(*finding, other_gpu));
    }
}

struct stack stack_judge(const struct examination *exam, const struct package_check *check,
                         const finding_list *findings, package_check_list *checks)
{
    bool other_gpu = exam->trace->other_gpu;
    struct stack stack = {.package = check ? &check->package : exam->framework};
    stack.title = stack.package ? framework_describe(stack.package) : "A program on this CUDA";
    stack_layers_list(&stack, exam, other_gpu);
    requests_add(&stack.requests, exam);
    outlook_find(&stack, exam, findings, checks);
    stack.verdict = verdict_of(&stack, exam, other_gpu);
    EACH (own, *checks)
        if (stack.outlook == OUTLOOK_READY && rests_on_program(exam) && is_of_stack(own, &stack) &&
            own->state == CHECK_FAILS) {
            own->state = CHECK_LOADS;
            own->reason = NULL;
        }
    return stack;
}
