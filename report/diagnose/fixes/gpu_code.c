#include "report/diagnose/fixes/gpu_code.h"

#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/fixes/builds.h"
#include "report/diagnose/fixes/install.h"
#include "report/diagnose/fixes/paste.h"
#include "report/jit/gpu_state.h"
#include "report/knowledge/gpus.h"
#include "tracer/gpu/catalog.h"

static void advise_other_release(struct finding *finding, const struct examination *exam,
                                 const struct gpu_generation *generation, bool gpu_is_older)
{
    const struct package *framework = exam->framework;
    const char *first = generation->first_toolkit;
    if (framework && builds_advise_for_machine(finding, exam, framework))
        return;
    if (gpu_is_older)
        fix_add(finding,
                text_format("Move to a build that still includes sm_%u%s.", generation->sm,
                            generation->last_toolkit ? text_format(": one for CUDA %s or older",
                                                                   generation->last_toolkit)
                                                     : ""));
    else if (framework && framework->cuda && version_compare(framework->cuda, first) >= 0)
        fix_add(finding,
                text_format("Move to newer releases of these, built for sm_%u (CUDA %s or newer).",
                            generation->sm, first));
    else
        install_newer_framework(finding, exam, framework, first);
}

static bool is_prebuilt(const struct package *package)
{
    return package && package->route <= ROUTE_ARCHIVE && !text_has(package->tag, "-linux_");
}

static void advise_other_build(struct finding *finding, const struct examination *exam,
                               const struct package *package, bool gpu_is_older)
{
    struct change change = {package->site, .upgrade = true};
    texts_add(&change.install, package->name);
    texts_add_once(&change.conda, package->conda_name);
    if (gpu_is_older ||
        !change_advise(
            finding, exam,
            text_format("Try the newest %s, which may have code for this GPU", package->name),
            &change))
        fix_add(
            finding,
            text_format("Move to a release of %s that includes this GPU, or build it from source.",
                        package->name));
}

void gpu_code_advise(struct finding *finding, const struct examination *exam,
                     const text_list *paths)
{
    int sm = (int)process_gpu(exam->process).sm;
    const struct gpu_generation *generation = gpu_generation_find((unsigned)sm);
    text_list own = {0};
    package_selection prebuilt = {0};
    bool shipped = false, gpu_is_older = false;
    EACH (path, *paths) {
        const struct library_code *code = jit_facts_code(&exam->facts->jit, *path, sm);
        gpu_is_older |= code && code->verdict == FIT_UNSUPPORTED && code->oldest_cubin > sm;
        if (catalog_find(*path) || framework_of_file(exam->facts, *path))
            shipped = true;
        else if (is_prebuilt(facts_owner(exam->facts, *path)))
            packages_add_once(&prebuilt, facts_owner(exam->facts, *path));
        else if (own.count < 3)
            texts_add_once(&own, path_base(*path));
    }
    if (!shipped)
        EACH (package, prebuilt)
            advise_other_build(finding, exam, *package, gpu_is_older);
    if (shipped && generation)
        advise_other_release(finding, exam, generation, gpu_is_older);
    else if (shipped || !sm || !(own.count || prebuilt.count))
        fix_add(finding, "Move to a build that has machine code for this GPU.");
    if (own.count && sm)
        fix_add(
            finding,
            text_format(
                "Build %s for this GPU%s: nvcc -gencode arch=compute_%d,code=sm_%d, or for a "
                "PyTorch extension TORCH_CUDA_ARCH_LIST=%d.%d",
                texts_join_prose(&own),
                generation ? text_format(", with CUDA %s or newer", generation->first_toolkit) : "",
                sm, sm, sm / 10, sm % 10));
}
