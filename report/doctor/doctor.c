#include "report/doctor/doctor.h"

#include <string.h>

#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/doctor/findings.h"
#include "report/doctor/package_checks.h"
#include "report/doctor/stack_layers.h"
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

static bool is_empty(const struct stack *stack, const struct examination *exam)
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
                         const struct doctor_report *report)
{
    bool other_gpu = exam->trace->other_gpu;
    text_list rests_on = {0};
    EACH (check, report->checks)
        if (is_of_stack(check, stack)) {
            rests_on = texts_joined(rests_on, check->rests_on);
            stack->imported |= check->imported;
            outlook_lower(stack, check->import_failed ? OUTLOOK_BROKEN : OUTLOOK_READY);
        }
    EACH (finding, exam->findings)
        if (!finding_is_of_environment(*finding))
            outlook_lower(stack, outlook_after(*finding, other_gpu));
    EACH (finding, report->diagnosis->findings) {
        bool of_import = (*finding)->basis != BASIS_PREDICTED;
        if ((of_import || finding_is_of_environment(*finding)) && (*finding)->packages.count &&
            concerns_only(*finding, &rests_on))
            outlook_lower(stack,
                          (of_import || stack->imported) && (*finding)->severity > SEVERITY_NOTE
                              ? OUTLOOK_DOUBTFUL
                              : outlook_after(*finding, other_gpu));
    }
}

static struct stack stack_of(const struct examination *exam, const struct package_check *check,
                             const struct doctor_report *report)
{
    bool other_gpu = exam->trace->other_gpu;
    struct stack stack = {.package = check ? &check->package : exam->framework};
    stack.title = stack.package ? framework_describe(stack.package) : "A program on this CUDA";
    stack_layers_list(&stack, exam, other_gpu);
    requests_add(&stack.requests, exam);
    outlook_find(&stack, exam, report);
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
            if (check.state > CHECK_DOUBTFUL && (*finding)->severity > SEVERITY_NOTE &&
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

/* Those that no finding names: outside the GPU stack, or met in another way. */
static void other_pins_remark(struct diagnosis *diagnosis, const struct conflict_facts *facts)
{
    enum { MOST_NAMED = 3 };
    struct map told = {0};
    EACH (finding, diagnosis->findings)
        EACH (guilty, (*finding)->packages)
            if ((*finding)->severity > SEVERITY_NOTE)
                map_put(&told, (*guilty)->name)->value = *finding;
    text_list pins = {0};
    EACH (pin, facts->unmet)
        if (!pin->extra && !map_get(&told, pin->requirer) && !map_get(&told, pin->name))
            texts_add(&pins, text_format("%s needs %s%s", pin->requirer, pin->name,
                                         pin->version ? text_or(pin->specifiers, "") : ""));
    if (pins.count > MOST_NAMED) {
        pins.count = MOST_NAMED;
        texts_add(&pins, "and more");
    }
    if (pins.count)
        texts_add(&diagnosis->caveats,
                  text_format("Some requirements are not met, with no sign of harm to the GPU "
                              "stack: %s.",
                              texts_join(&pins, "; ")));
}

static void unexplained_remark(struct diagnosis *diagnosis, const package_check_list *checks)
{
    size_t failing = 0;
    EACH (check, *checks)
        failing += check->state == CHECK_FAILS && !check->import_failed;
    if (failing > MOST_FAILING_PROCESSES)
        texts_add(&diagnosis->caveats,
                  text_format("Causes were sought for at most %d of the packages that fail. Mend "
                              "those, and run doctor again.",
                              MOST_FAILING_PROCESSES));
}

/* A package with no compiled file is worth a row only for what its import showed. */
static package_check_list checks_settle(struct diagnosis *diagnosis,
                                        const struct import_result *imports)
{
    const package_check_list *saved = &diagnosis->exams.items[0].facts->checks;
    package_check_list checks = {0};
    findings_drop_repeats(diagnosis);
    EACH (each, *saved) {
        if (!each->files && !imports)
            continue;
        struct package_check *check = LIST_ADD(checks);
        *check = *each;
        if (imports)
            findings_add_import(diagnosis, check, &imports[each - saved->items]);
    }
    findings_settle(diagnosis);
    EACH (check, checks)
        *check = check_settled(*check, &diagnosis->findings);
    return checks;
}

struct doctor_report doctor_report_make(const struct trace *predicted,
                                        const struct import_result *imports)
{
    struct doctor_report report = {diagnose(predicted), .found_nothing = true,
                                   .imports_tried = imports};
    const struct examination *first = report.diagnosis->exams.items;
    report.checks = checks_settle(report.diagnosis, imports);
    unexplained_remark(report.diagnosis, &report.checks);
    other_pins_remark(report.diagnosis, &first->facts->conflicts);
    if (first->process->argv.count)
        report.python = wording_path(first->process, first->process->argv.items[0]);

    EACH (exam, report.diagnosis->exams) {
        const struct package_check *check = check_of(&first->facts->checks, exam->process->pid);
        if (check && !check->is_stack)
            continue;
        struct stack *stack = LIST_ADD(report.stacks);
        *stack = stack_of(exam, check, &report);
        EACH (own, report.checks)
            if (stack->outlook == OUTLOOK_READY && rests_on_program(exam) &&
                is_of_stack(own, stack) && own->state == CHECK_FAILS) {
                own->state = CHECK_LOADS;
                own->reason = NULL;
            }
        report.found_nothing &= is_empty(stack, exam);
    }
    LIST_SORT(report.checks, compare_checks);
    return report;
}
