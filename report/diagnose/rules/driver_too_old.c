#include "report/base/version.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/releases.h"
#include "report/packages/frameworks.h"
#include "tracer/gpu/catalog.h"

/* The runtime, or a library with a runtime inside, that the driver cannot run. */
static const struct held *too_new(const struct examination *exam, const char **release)
{
    const struct held *found = NULL;
    EACH (held, exam->held) {
        bool is_runtime = library_same_stem(held->name, "libcudart.so");
        const char *own = held->copy && held->copy->cuda
                              ? held->copy->cuda
                              : release_of_library(held->name, NULL).first;
        if ((is_runtime || (!found && library_same_stem(held->name, "libcublas.so"))) && own &&
            !release_runs_on(own, exam->driver.version, exam->driver.cuda)) {
            found = held;
            *release = own;
        }
    }
    return found;
}

/* A library that links the driver names the function that it lacks. */
static void symbol_explain(const struct examination *exam, finding_list *findings,
                           const struct problem *problem)
{
    struct finding *finding = findings_explain(
        findings, exam, JUST(problem), "%s needs a function that this driver does not have yet",
        wording_asker(exam, problem));
    finding_say(finding, "driver", "%s", wording_path(exam->process, problem->name));
    finding_say(finding, "lacks", "%s", text_or(problem->missing.symbol, problem->missing.version));
    finding_advise(finding, "Update the NVIDIA driver, or install a build for an older CUDA.");
}

static void check_symbols(const struct examination *exam, finding_list *findings)
{
    problem_selection open = exam_open_problems(exam, PROBLEM_SYMBOL);
    EACH (problem, open)
        if (library_same_stem((*problem)->name, "libcuda.so"))
            symbol_explain(exam, findings, *problem);
}

static void check_runtime(const struct examination *exam, finding_list *findings)
{
    const struct driver *driver = &exam->driver;
    const struct call *refusal = NULL;
    bool worked = false;
    EACH (call, exam->process->calls) {
        bool says_so = call->kind != CALL_COMPILER && call->kind != CALL_DRIVER_COMPILER &&
                       text_starts(call->function, "cu") && result_blames_old_driver(call->result);
        refusal = refusal || !says_so ? refusal : call;
        worked |= call->kind == CALL_START && call->ns != NOT_KNOWN && call->result == 0;
    }
    /* The runtime gives 35 also where there is no driver at all. */
    const char *release = NULL;
    const struct held *held = too_new(exam, &release);
    if (exam->explained.gpu || (refusal ? !driver->held : !held || worked || driver->error))
        return;

    const char *who = exam->framework ? framework_describe(exam->framework) : "the program";
    const char *yours = driver->cuda ? text_format("the driver runs CUDA %s at most", driver->cuda)
                                     : "the driver is too old";
    struct finding *finding =
        findings_add(findings, refusal || driver->held ? SEVERITY_ERROR : SEVERITY_WARNING,
                     refusal ? BASIS_MEASURED : BASIS_INFERRED, "%s uses %s, but %s", who,
                     release ? text_format("CUDA %s", release) : "a newer CUDA", yours);
    finding->explains.gpu = true;
    finding->key =
        text_format("%s %s", text_or(version_cut(release, 1), "?"), text_or(driver->cuda, "?"));
    texts_add(&finding->libraries, driver->held ? driver->held->load->real : "libcuda.so.1");
    finding_say(finding, "driver", "%s", text_or(driver->version, "its version is unknown"));
    if (held)
        finding_say(finding, "loaded", "%s", wording_path(exam->process, held->load->real));
    if (refusal)
        finding_say(finding, "result", "%s gave %d", refusal->function, refusal->result);
    finding_wants(finding, (struct remedy){REMEDY_MATCH_DRIVER, .release = release});
}

const struct rule rule_driver_too_old = {
    .id = "driver-too-old",
    .layer = LAYER_DRIVER,
    .summary = "The driver is older than the program's CUDA needs",
    .explanation =
        "Each major release of CUDA needs a newer driver: 450.80.02 for CUDA 11, 525 for 12 and "
        "580 "
        "for 13. Before CUDA 11 each minor release did. With an older one the runtime fails with "
        "error 35, and frameworks say that no GPU is available. A newer driver runs every older "
        "CUDA.\n"
        "Update the driver, or install a build of your framework for the CUDA that the driver "
        "runs. "
        "Installing another toolkit does not change the driver.",
    .checks = {check_driver_predates_gpu, check_symbols, check_runtime, check_driver_lookups},
};
