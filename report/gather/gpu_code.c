#include "report/gather/gpu_code.h"

#include "report/base/text.h"
#include "report/jit/gpu_state.h"
#include "report/machine/jit/survey.h"
#include "report/packages/frameworks.h"

void gpu_code_gather(const struct process *process, const struct job *job, struct facts *facts)
{
    EACH (call, process->calls)
        if (call->result && text_equal(call->compiler, "ptxas"))
            jit_survey_ptxas(facts, call->library);
    int sm = (int)process_gpu_by(process, facts).sm;
    if (!sm)
        return;

    bool has_framework = false;
    text_list files = process_code_files(process);
    gpu_list others = process_other_gpus(process);
    EACH (file, files) {
        has_framework |= framework_of_file(facts, *file) != NULL;
        jit_survey_code(facts, *file, sm);
        EACH (other, others)
            jit_survey_code(facts, *file, (int)other->sm);
    }
    jit_survey_cache(facts, process_jit_settings(process).cache_path, INT64_MAX);
    if (has_framework && !facts->jit.tools_sought)
        jit_survey_tools(facts, job);
}
