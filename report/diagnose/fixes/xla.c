#include "report/diagnose/fixes/xla.h"

#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/fixes/change.h"
#include "report/diagnose/fixes/paste.h"
#include "report/knowledge/builders.h"
#include "report/knowledge/wheels.h"

/* A toolkit elsewhere on the machine that has both. */
static const char *whole_toolkit(const struct examination *exam, const char *least)
{
    EACH (ptxas, exam->facts->jit.tools)
        EACH (other, exam->facts->jit.tools)
            if (ptxas->release && !tool_is_too_old(ptxas, least) && other != ptxas &&
                text_equal(other->root, ptxas->root) &&
                version_part(ptxas->release, 0) == version_part(exam->framework->cuda, 0))
                return ptxas->root;
    return NULL;
}

static const char *xla_flags(const struct examination *exam, const char *root)
{
    const char *flags = text_or(process_variable(exam->process, "XLA_FLAGS"), "");
    return text_trim(text_format("%s --xla_gpu_cuda_data_dir=%s", flags, root));
}

/* XLA wants both laid out as in a toolkit, which older releases find only when they are told. */
void xla_advise(struct finding *finding, const struct examination *exam, const char *least)
{
    const char *root = whole_toolkit(exam, least), *site = exam->framework->site;
    if (root) {
        fix_add_step(finding, "Point XLA at the toolkit that has them:",
                     step_set("XLA_FLAGS", xla_flags(exam, root)));
        return;
    }
    int major = version_part(exam->framework->cuda, 0);
    struct change change = {site, .install = texts_split(wheel_of_nvcc(major), " "),
                            .upgrade = true};
    if (major >= FIRST_CUDA_WITH_CONDA_NVCC)
        texts_add(&change.conda, CONDA_NVCC);
    root = change_is_by_conda(exam, &change) ? facts_python(exam->facts, site)->prefix
                                             : path_join(site, wheel_of_nvcc_folder(major));
    *LIST_ADD(change.settings) = (struct setting){"XLA_FLAGS", xla_flags(exam, root)};
    change_advise(finding, exam, "Install them, and point XLA at them", &change);
}
