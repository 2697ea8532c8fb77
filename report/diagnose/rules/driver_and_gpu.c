/* Whether the driver that `doctor --driver` names can run the GPU at all. A machine's own driver
 * needs no such check: it does not list a GPU that it cannot run. */
#include "report/base/version.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/jit.h"
#include "report/knowledge/gpus.h"
#include "report/knowledge/releases.h"

static const struct gpu_generation *generation_in_question(const struct examination *exam)
{
    bool open = exam->trace->other_driver && exam->gpu && !exam->explained.gpu;
    return open ? gpu_generation_find((unsigned)exam->gpu->sm) : NULL;
}

static void pair_refuse(const struct examination *exam, finding_list *findings, const char *how,
                        const char *cure)
{
    struct finding *finding =
        findings_add(findings, SEVERITY_ERROR, BASIS_PREDICTED, "driver %s %s %s",
                     exam->trace->other_driver, how, wording_gpu(exam->process));
    finding->explains.gpu = true;
    finding_say(finding, "", "No program can use that GPU with that driver.");
    finding_advise(finding, cure);
}

void check_driver_predates_gpu(const struct examination *exam, finding_list *findings)
{
    const struct gpu_generation *generation = generation_in_question(exam);
    const struct cuda_release *first;
    for (size_t i = 0; generation && (first = release_at(i)); i++) {
        int branch = version_part(first->driver, 0);
        if (text_equal(first->name, generation->first_toolkit) &&
            version_part(exam->trace->other_driver, 0) < branch)
            pair_refuse(exam, findings, "is older than",
                        text_format("Give those machines driver %d or newer.", branch));
    }
}

void check_driver_dropped_gpu(const struct examination *exam, finding_list *findings)
{
    const struct gpu_generation *generation = generation_in_question(exam);
    int last = generation ? gpu_last_driver(generation) : 0;
    if (last && version_part(exam->trace->other_driver, 0) > last)
        pair_refuse(exam, findings, "no longer supports",
                    text_format("Give those machines driver %d, the last that does.", last));
}
