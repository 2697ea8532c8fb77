#include "report/doctor/doctor.h"

#include <string.h>

#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/doctor/findings.h"
#include "report/doctor/package_checks.h"
#include "report/doctor/verdict.h"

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
        *stack = stack_judge(exam, check, &report.diagnosis->findings, &report.checks);
        report.found_nothing &= stack_is_empty(stack, exam);
    }
    LIST_SORT(report.checks, compare_checks);
    return report;
}
