#include "report/diagnose/rules/analysis/jit_forecast.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/jit.h"
#include "report/jit/gpu_state.h"

static void check(const struct examination *exam, finding_list *findings)
{
    const char *variable = process_jit_settings(exam->process).forced_by;
    if (!variable || exam->explained.gpu || !(exam->driver.held || exam->predicted))
        return;

    struct finding *finding;
    struct refusal refusal = exam_refusal(exam);
    if (refusal.error && refusal_offers(exam->process, &refusal, IMAGE_CUBIN)) {
        finding = findings_explain_refusal(
            findings, exam, &refusal,
            text_format("%s makes the driver ignore the machine code of %s", variable,
                        wording_code_owner(exam->process, refusal.owner)));
        finding->explains.gpu = true;
    } else {
        finding = findings_add(findings, SEVERITY_WARNING, BASIS_MEASURED,
                               "%s makes the driver compile code that is built already", variable);
        finding_say(finding, "", "It is meant for testing. Code that has no PTX fails under it.");
    }
    finding_advise_step(finding, "Remove the setting:", step_set(variable, NULL));
    finding_saves(finding, refusal.error ? 0 : exam->jit->driver.seconds);
}

const struct rule rule_forced_jit = {
    .id = "forced-jit",
    .layer = LAYER_CODE,
    .consequence = CONSEQUENCE_SLOW,
    .summary = "CUDA_FORCE_PTX_JIT or CUDA_FORCE_JIT is set",
    .explanation =
        "These variables tell the driver to ignore all machine code and to compile PTX in its "
        "place. They exist to test whether a program will run on future GPUs. Left on, they turn "
        "any start into a stall, and code that has no PTX fails with error 209. Unset them, also "
        "in your shell's profile, job script or image.",
    .checks = {check},
};
