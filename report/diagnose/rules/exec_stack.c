#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"

static void tunable_advise(struct finding *finding, const struct examination *exam)
{
    const char *old = text_or(process_variable(exam->process, "GLIBC_TUNABLES"), "");
    finding_advise_step(finding, "Allow executable stacks, at some cost in security:",
                        step_set("GLIBC_TUNABLES",
                                 text_format("%s%sglibc.rtld.execstack=2", old, *old ? ":" : "")));
}

static void check(const struct examination *exam, finding_list *findings)
{
    problem_selection open = exam_open_problems(exam, PROBLEM_EXEC_STACK);
    EACH (each, open) {
        const struct problem *problem = *each;
        const char *path =
            problem->lookup && problem->lookup->found ? problem->lookup->found : problem->name;
        struct finding *finding = findings_explain(
            findings, exam, JUST(*each),
            "%s asks for an executable stack, which this system refuses", path_base(path));
        finding_say(finding, "file", "%s", wording_path(exam->process, path));
        finding_say_loader(finding, exam, problem);
        finding_advise(finding,
                       "Upgrade the package that holds the file: the request is nearly always a "
                       "slip in its build.");
        struct step clearing = step_run("patchelf --clear-execstack");
        texts_add(&clearing.words, path);
        finding_advise_step(finding,
                            "Clear the request in the file (patchelf 0.18 or newer):", clearing);
        if (version_compare(exam->process->libc, "2.41") >= 0)
            tunable_advise(finding, exam);
    }
}

const struct rule rule_exec_stack = {
    .id = "exec-stack",
    .layer = LAYER_LIBRARIES,
    .summary = "A library asks for an executable stack, which glibc 2.41 refuses",
    .explanation =
        "A library that was built with an assembly file lacking one note is marked as needing an "
        "executable stack. From version 2.41 glibc no longer grants that to a library which is "
        "loaded "
        "after the start, so wheels that worked fail after a system upgrade. SELinux and some "
        "sandboxes refuse it too.\n"
        "Upgrade the package, or clear the mark with patchelf. With glibc 2.42, or an updated "
        "2.41, "
        "GLIBC_TUNABLES=glibc.rtld.execstack=2 also works, at some cost in security.",
    .checks = {check},
};
