#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/jit.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/jit/gpu_state.h"
#include "report/knowledge/gpus.h"
#include "report/packages/frameworks.h"

static bool needs_xla(const struct package *framework)
{
    return framework && framework->cuda &&
           framework_needs_xla(framework_of_package(framework->name), framework->version);
}

/* One that serves if there is any, else one that is too old, else NULL. */
static const struct tool *tool_for_xla(const struct examination *exam, const char *name,
                                       const char *least)
{
    const struct tool *found = NULL;
    EACH (tool, exam->facts->jit.tools)
        if (tool->for_xla && text_equal(tool->name, name) &&
            (!found || tool_is_too_old(found, least)))
            found = tool;
    return found;
}

static void check_xla(const struct examination *exam, finding_list *findings, const char *least)
{
    const struct tool *ptxas = tool_for_xla(exam, "ptxas", least);
    text_list lacking = {0};
    if (!ptxas || tool_is_too_old(ptxas, least))
        texts_add(&lacking, "ptxas");
    if (!tool_for_xla(exam, "libdevice", NULL))
        texts_add(&lacking, "libdevice");
    if (!lacking.count)
        return;
    const char *who = framework_describe(exam->framework);
    struct finding *finding =
        ptxas && tool_is_too_old(ptxas, least)
            ? findings_add(findings, SEVERITY_WARNING, BASIS_INFERRED,
                           "%s needs a newer ptxas for %s", who, wording_gpu(exam->process))
            : findings_add(findings, SEVERITY_WARNING, BASIS_INFERRED,
                           "%s needs %s to compile its kernels", who, texts_join_prose(&lacking));
    finding->libraries = lacking;
    if (ptxas && tool_is_too_old(ptxas, least))
        finding_say(finding, "found", "%s, of CUDA %s; this GPU needs %s",
                    wording_path(exam->process, ptxas->path), ptxas->release, least);
    finding_say(finding, "looked",
                "in XLA_FLAGS, the environment's packages, /usr/local/cuda, /opt/cuda and, for "
                "ptxas, PATH");
    finding_wants(finding, (struct remedy){REMEDY_XLA_TOOLS, .release = least});
}

/* The ptxas that failed runs in a process of its own, which knows no GPU. */
static void check_failed_ptxas(const struct examination *exam, finding_list *findings,
                               const struct call *call)
{
    const struct process *with_gpu = exam->process;
    EACH (cohort, *exam->cohorts)
        if (cohort->first->gpus.count && cohort->first->facts == exam->process->facts)
            with_gpu = cohort->first;
    const struct gpu_generation *generation =
        gpu_generation_find((unsigned)process_gpu(with_gpu).sm);
    EACH (tool, exam->facts->jit.tools) {
        if (!generation || !text_equal(tool->path, call->library) ||
            !tool_is_too_old(tool, generation->first_toolkit))
            continue;
        bool fatal = ending_failed(&trace_leader(exam->trace)->ending);
        struct finding *finding =
            findings_add(findings, fatal ? SEVERITY_ERROR : SEVERITY_WARNING, BASIS_INFERRED,
                         "ptxas failed: it is from CUDA %s, and %s needs %s", tool->release,
                         wording_gpu(with_gpu), generation->first_toolkit);
        texts_add(&finding->libraries, tool->path);
        finding_say(finding, "ran", "%s (exit %d)", wording_path(exam->process, tool->path),
                    call->result);
        finding_advise(
            finding,
            text_format(
                tool->for_triton
                    ? "Upgrade Triton, or set TRITON_PTXAS_PATH to the ptxas of CUDA %s or newer."
                    : "Put the ptxas of CUDA %s or newer first on PATH.",
                generation->first_toolkit));
    }
}

static void check(const struct examination *exam, finding_list *findings)
{
    const struct call *first = exam->process->calls.items;
    if (exam->process->calls.count && first->result && text_equal(first->compiler, "ptxas"))
        check_failed_ptxas(exam, findings, first);

    /* It matters only to a framework that gets as far as using the GPU. */
    bool stopped = exam->explained.gpu || !(exam->driver.started || exam->predicted);
    EACH (problem, exam->problems)
        stopped |= problem->severity == SEVERITY_ERROR;
    const struct gpu_generation *generation =
        gpu_generation_find((unsigned)process_gpu(exam->process).sm);
    if (!stopped && exam->facts->jit.tools_sought && needs_xla(exam->framework))
        check_xla(exam, findings, generation ? generation->first_toolkit : NULL);
}

const struct rule rule_toolchain_missing = {
    .id = "toolchain-missing",
    .layer = LAYER_CODE,
    .summary = "A compiler, header or library is lacking for code that is built at run time",
    .explanation =
        "JAX, TensorFlow from 2.11 on and Triton compile kernels while they run. That takes two "
        "parts of the toolkit that no library brings along: the assembler ptxas, and the maths "
        "library libdevice.10.bc. Without them you see \"libdevice not found\", or a slower "
        "fallback on the driver. A ptxas that is older than the GPU cannot compile for it.\n"
        "Install NVIDIA's nvcc package into the environment, or name a toolkit with "
        "XLA_FLAGS=--xla_gpu_cuda_data_dir=FOLDER. Triton takes TRITON_PTXAS_PATH.\n"
        "FlashInfer, DeepSpeed, Triton and PyTorch's extensions also run the machine's own "
        "compilers. They need nvcc where CUDA_HOME or PATH leads, a C or C++ compiler, Python's "
        "and CUDA's headers, and for the linker names such as libcuda.so, which wheels and "
        "containers leave out.",
    .checks = {check, check_failed_builds},
};
