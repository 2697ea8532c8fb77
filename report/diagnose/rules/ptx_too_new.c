#include "report/base/version.h"
#include "report/diagnose/rules/analysis/jit_forecast.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/jit.h"
#include "report/knowledge/releases.h"

static const char *headline_of(const struct examination *exam, const char *path, int64_t isa)
{
    const char *release = release_of_ptx(isa), *own = exam->driver.cuda;
    return text_format("%s has PTX from %s, %s", wording_code_owner(exam->process, path),
                       release ? text_format("CUDA %s", release) : "a newer CUDA",
                       own ? text_format("but the driver compiles CUDA %s at most", own)
                           : "which the driver cannot compile");
}

static void advise(struct finding *finding, const struct examination *exam, const char *path,
                   int64_t isa)
{
    const char *release = release_of_ptx(isa);
    texts_add_once(&finding->libraries, path);
    if (isa > 0)
        finding_say(finding, "PTX", "version %d.%d", (int)(isa / 10), (int)(isa % 10));
    if (exam->driver.version)
        finding_say(finding, "driver", "%s", exam->driver.version);
    finding_advise(
        finding,
        text_format(
            "Update the NVIDIA driver%s.",
            release ? text_format(" to one for CUDA %s or newer (nvidia-smi shows which)", release)
                    : ""));
    finding_advise(
        finding, text_format("Without root, use a build%s, or one with machine code for this GPU.",
                             exam->driver.cuda ? text_format(" or compiler for CUDA %s or older",
                                                             exam->driver.cuda)
                                               : " for an older CUDA"));
}

static bool is_beyond_tables(int64_t isa)
{
    for (size_t i = 0; release_at(i); i++)
        if (release_at(i)->ptx >= isa)
            return false;
    return true;
}

static void check(const struct examination *exam, finding_list *findings)
{
    struct refusal refusal = exam_refusal(exam);
    if (refusal.error == CODE_PTX_TOO_NEW) {
        int isa = refusal.call->ptx_isa;
        advise(findings_explain_refusal(findings, exam, &refusal,
                                        headline_of(exam, refusal.owner, isa)),
               exam, refusal.owner, isa);
        return;
    }
    struct jit_forecast forecast = jit_forecast_make(exam);
    int limit = release_ptx(exam->driver.cuda);
    const struct library_code *newest = NULL;
    EACH (row, forecast.rows)
        if (!newest || (newest->ptx_isa <= limit && row->code->ptx_isa > newest->ptx_isa))
            newest = row->code;
    if (!newest || exam->explained.gpu)
        return;
    if (limit && newest->ptx_isa > limit)
        advise(findings_add(findings, SEVERITY_WARNING, BASIS_PREDICTED, "%s",
                            headline_of(exam, newest->path, newest->ptx_isa)),
               exam, newest->path, newest->ptx_isa);
    else if (!limit && (exam->driver.cuda || exam->driver.version) &&
             is_beyond_tables(newest->ptx_isa))
        advise(findings_add(findings, SEVERITY_NOTE, BASIS_PREDICTED,
                            "whether the driver can compile the PTX of %s is unknown: both are "
                            "newer than cudatrace",
                            wording_code_owner(exam->process, newest->path)),
               exam, newest->path, newest->ptx_isa);
}

const struct rule rule_ptx_too_new = {
    .id = "ptx-too-new",
    .layer = LAYER_CODE,
    .for_each_gpu = true,
    .summary = "The PTX comes from a newer CUDA than the driver can compile",
    .explanation =
        "A driver runs machine code from every release of its major CUDA version, but compiles PTX "
        "only up to its own release. So a program for CUDA 12.8 starts on a driver for 12.2, and "
        "fails with error 222, \"the provided PTX was compiled with an unsupported toolchain\", as "
        "soon as something has to be compiled.\n"
        "Update the driver, or use a build that has machine code for the GPU. Where the PTX is "
        "made "
        "at run time (Numba, CuPy, XLA), install an NVRTC or nvcc no newer than the driver.",
    .checks = {check},
};
