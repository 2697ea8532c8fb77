#include "report/base/path.h"
#include "report/diagnose/rules/analysis/jit_forecast.h"
#include "report/diagnose/rules/analysis/links.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/jit.h"
#include "report/diagnose/rules/wording/wording.h"
#include "tracer/gpu/catalog.h"

/* Only the copy that came with this very driver will do. One under the right name goes first. */
static const struct copy *own_copy(const struct examination *exam, const char *name)
{
    const struct copy *found = NULL;
    EACH (copy, exam->facts->copies)
        if (library_same_stem(copy->path, name) && copy->state == ELF_OK && copy->version &&
            text_equal(copy->version, exam->driver.version) &&
            (!found || text_equal(path_base(copy->path), name)))
            found = copy;
    return found;
}

static void advise(struct finding *finding, const struct examination *exam,
                   const problem_selection *failed, const char *names)
{
    replacement_list replacements = {0};
    EACH (problem, *failed)
        replacement_add(&replacements, (*problem)->name, own_copy(exam, (*problem)->name),
                        (*problem)->lookup);
    if (failed->count && replacements.count == failed->count) {
        const struct replacement *first = replacements.items;
        bool lacks_link = !text_equal(path_base(first->copy->path), first->name);
        finding_say(finding, "have", "%s%s", wording_path(exam->process, first->copy->path),
                    lacks_link ? text_format(", which lacks its link %s", first->name) : "");
        finding_wants(finding, (struct remedy){REMEDY_REPLACE, .replacements = replacements});
        if (lacks_link)
            finding_wants(finding, (struct remedy){REMEDY_LINK, .replacements = replacements});
    } else if (exam->facts->system.container) {
        finding_advise(
            finding,
            text_format("Let the container runtime bring in the whole driver (an up-to-date one, "
                        "with docker run --gpus all and "
                        "compute in NVIDIA_DRIVER_CAPABILITIES), or mount %s beside libcuda.so.1.",
                        names));
    } else {
        finding_advise(finding,
                       text_format("Install the NVIDIA driver again, whole: with %s.", names));
    }
}

static bool holds_compiler(const struct examination *exam)
{
    EACH (held, exam->held)
        if (library_same_stem(held->name, DRIVER_COMPILER))
            return true;
    return false;
}

static void check(const struct examination *exam, finding_list *findings)
{
    struct refusal refusal = exam_refusal(exam);
    bool refused = refusal.error == CODE_NO_COMPILER;
    problem_selection failed = {0};
    text_list names = {0};
    /* Most jobs never need the other helpers, and many a driver comes without them. */
    EACH (problem, exam->problems)
        if (!explained_has_problem(&exam->explained, problem) && problem->kind == PROBLEM_MISSING &&
            library_is_driver_helper(problem->name) &&
            (refused || library_same_stem(problem->name, DRIVER_COMPILER))) {
            *LIST_ADD(failed) = problem;
            texts_add_once(&names, path_base(problem->name));
        }
    if (!refused && !failed.count)
        return;

    /* The driver looks for its compiler early, and does without until there is PTX. */
    const char *what =
        failed.count ? wording_product(failed.items[0]->name) : "one of the driver's compilers";
    const char *fault =
        failed.count && link_lacking_copy(exam, failed.items[0]) ? "lacks its link" : "is missing";
    struct finding *finding =
        refused ? findings_explain_refusal(
                      findings, exam, &refusal,
                      text_format("%s %s, and %s needs it", what, fault,
                                  wording_code_owner(exam->process, refusal.owner)))
                : findings_add(findings, exam->fate.gpu_in_doubt ? SEVERITY_WARNING : SEVERITY_NOTE,
                               BASIS_MEASURED, "%s %s, so it cannot load PTX", what, fault);
    EACH (name, names)
        texts_add(&finding->libraries, *name);
    finding->explains.problems = failed;
    if (!failed.count && !holds_compiler(exam)) {
        texts_add(&finding->libraries, DRIVER_COMPILER);
        finding_say(finding, "",
                    "No failed load of it was seen. The likeliest is %s, which was not loaded.",
                    DRIVER_COMPILER);
    } else if (!failed.count) {
        finding_say(finding, "", "Which one is unknown: no failed load of it was seen.");
    } else if (failed.items[0]->lookup) {
        finding_say_search(finding, exam, failed.items[0]->lookup);
    }
    advise(finding, exam, &failed,
           names.count ? texts_join_prose(&names)
                       : "its libraries for ptxjitcompiler, nvvm, tileiras and gpucomp");
}

const struct rule rule_jit_compiler_missing = {
    .id = "jit-compiler-missing",
    .layer = LAYER_DRIVER,
    .summary = "The driver cannot find its own PTX compiler",
    .explanation =
        "The driver compiles PTX with " DRIVER_COMPILER
        ", and other code with its nvvm, tileiras and gpucomp libraries. They are installed with "
        "it and must have the same version. Without them machine code still runs, but PTX fails "
        "with error 221, \"PTX JIT "
        "compiler library not found\".\n"
        "This happens in containers and on clusters where libcuda.so.1 was copied or mounted by "
        "itself. Bring in the driver's other libraries too, or install the driver again. The CUDA "
        "toolkit does not contain these files.",
    .checks = {check},
};
