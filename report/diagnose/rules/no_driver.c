#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "tracer/gpu/catalog.h"

/* Some libraries look for the driver as they are loaded, and NVRTC whenever it is used, whether or
 * not the program has any use for a GPU. */
static bool is_library_probe(const struct problem *problem)
{
    return !problem->cost.fatal &&
           (problem->load->parent > 0 ||
            library_same_stem(text_or(problem->requester, ""), "libnvrtc.so"));
}

static const char *cure(const struct examination *exam)
{
    const struct system *system = &exam->facts->system;
    if (exam_has_no_gpu(exam))
        return "To use a GPU, run on a machine that has one (on a cluster, ask the scheduler for "
               "it).";
    if (system->wsl)
        return "Install NVIDIA's driver in Windows, not in Linux, and restart WSL.";
    if (system->container)
        return "Start the container with the GPU: docker run --gpus all, or apptainer --nv.";
    if (system->kernel_module)
        return text_format("Install the libraries of driver %s, whose kernel module is loaded "
                           "(Debian: libcuda1; Ubuntu: libnvidia-compute).",
                           system->kernel_module);
    return "Install NVIDIA's driver (Ubuntu: sudo ubuntu-drivers install). Neither pip, conda nor "
           "the CUDA toolkit supplies it.";
}

static bool uses_cuda(const struct examination *exam)
{
    EACH (held, exam->held)
        if (catalog_find(held->load->path)->family == FAMILY_TOOLKIT ||
            catalog_find(held->load->path)->family == FAMILY_CUDNN)
            return true;
    return false;
}

static void check(const struct examination *exam, finding_list *findings)
{
    problem_selection open = exam_open_problems(exam, PROBLEM_MISSING), lacking = {0};
    bool program_tried = false;
    EACH (problem, open) {
        const struct library *library = catalog_find((*problem)->name);
        if (library && library->family == FAMILY_DRIVER && !exam->driver.held) {
            *LIST_ADD(lacking) = *problem;
            program_tried |= !is_library_probe(*problem);
        }
    }
    /* A runtime that met no driver as it was loaded says so only when it is first used. */
    EACH (call, exam->process->calls)
        program_tried |= lacking.count && call->kind == CALL_START && call->result != 0;
    bool absent = exam->process->facts && !exam->facts->unknown.count && !exam->driver.held &&
                  !exam->driver.copy;
    if (!lacking.count && (exam->explained.gpu || !absent || !uses_cuda(exam)))
        return;

    const char *headline = exam_has_no_gpu(exam)
                               ? "this machine has no NVIDIA GPU and no NVIDIA driver"
                               : "the NVIDIA driver was not found";
    struct finding *finding = findings_explain(findings, exam, &lacking, "%s", headline);
    texts_add_once(&finding->libraries, lacking.count ? NULL : "libcuda.so.1");
    finding->explains.gpu = true;
    finding->key = exam_has_no_gpu(exam) ? "no card" : "no library";
    if (program_tried) {
        finding_say_wanted(finding, exam, lacking.items[0]);
        if (!exam_has_no_gpu(exam))
            finding_say_search(finding, exam, lacking.items[0]->lookup);
    } else {
        finding->severity = SEVERITY_NOTE;
        finding_say(finding, "",
                    "The program loaded CUDA libraries, but was not seen to ask for a GPU.");
    }
    finding_advise(finding, cure(exam));
}

const struct rule rule_no_driver = {
    .id = "no-driver",
    .layer = LAYER_DRIVER,
    .consequence = CONSEQUENCE_NO_GPU,
    .summary = "NVIDIA's driver is not installed",
    .explanation =
        "libcuda.so.1 belongs to NVIDIA's driver, which is installed on the machine by its "
        "administrator. No wheel, conda package or toolkit can stand in for it. A container gets "
        "it "
        "from its host, if it is started with the GPU; WSL gets it from Windows.\n"
        "This is an error if the program tried to open the driver, and a note if it only loaded "
        "CUDA libraries, or if the job exited with 0 on a machine that shows no sign of a GPU.",
    .checks = {check},
};
