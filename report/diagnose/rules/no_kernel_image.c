#include "report/base/path.h"
#include "report/diagnose/rules/analysis/jit_forecast.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/jit.h"
#include "report/jit/gpu_state.h"
#include "report/knowledge/package_files.h"
#include "report/packages/frameworks.h"
#include "tracer/gpu/catalog.h"

static const char *offer_of(const struct library_code *code)
{
    const char *cubins =
        code->oldest_cubin == code->newest_cubin
            ? text_format("sm_%d", (int)code->newest_cubin)
            : text_format("sm_%d to sm_%d", (int)code->oldest_cubin, (int)code->newest_cubin);
    return text_format("%s, and no PTX that this GPU can use",
                       code->newest_cubin ? cubins : "no machine code");
}

static void blame(const struct examination *exam, finding_list *findings,
                  const struct refusal *refusal)
{
    const char *owner = wording_code_owner(exam->process, refusal->owner),
               *gpu = wording_gpu(exam->process);
    const char *variable = process_jit_settings(exam->process).forbidden_by;
    bool forbidden = variable && (refusal->error == CODE_JIT_DISABLED ||
                                  refusal_offers(exam->process, refusal, IMAGE_PTX));
    struct finding *finding = findings_explain_refusal(
        findings, exam, refusal,
        forbidden ? text_format("%s has only PTX for %s, and %s forbids compiling it", owner, gpu,
                                variable)
                  : text_format("%s has no code for %s", owner, gpu));
    texts_add_once(&finding->libraries, refusal->owner);
    if (forbidden)
        finding_advise_step(finding, "Let the driver compile it:", step_set(variable, NULL));
    finding_wants(finding, (struct remedy){REMEDY_GPU_CODE, .names = finding->libraries});
}

static bool same_product(const struct process *process, const char *a, const char *b)
{
    const struct library *x = catalog_find(a), *y = catalog_find(b);
    if (x || y)
        return x && y && text_equal(x->product, y->product) &&
               text_equal(text_or(load_version(process, &(struct load){.real = a}), ""),
                          text_or(load_version(process, &(struct load){.real = b}), ""));
    const struct package *framework = framework_of_file(process->facts, a);
    return framework == framework_of_file(process->facts, b) &&
           (framework || text_equal(path_base(a), path_base(b)));
}

static bool every_model_calls(const char *path)
{
    const struct library *library = catalog_find(path);
    return library && (library->family == FAMILY_CUDNN || text_starts(library->stem, "libcublas"));
}

/* A product may keep its code for each GPU in a file of its own, so all of them must fail. */
static bool product_is_lost(const struct examination *exam, const code_list *code, const char *path)
{
    EACH (each, *code)
        if ((*each)->verdict != FIT_UNSUPPORTED && same_product(exam->process, (*each)->path, path))
            return false;
    return true;
}

/* The user installed the framework, and may never have heard of the rest. */
static code_list code_framework_first(const struct examination *exam)
{
    code_list all = process_code(exam->process), sorted = {0}, rest = {0};
    EACH (each, all) {
        code_list *list = framework_of_file(exam->facts, (*each)->path) ? &sorted : &rest;
        *LIST_ADD(*list) = *each;
    }
    EACH (each, rest)
        *LIST_ADD(sorted) = *each;
    return sorted;
}

/* A package that names a file after one GPU, as _C_cutlass_90a.so is, uses it only there. */
static bool is_for_newer_gpus(const struct examination *exam, const code_list *all,
                              const struct library_code *code)
{
    const struct package *owner = facts_owner(exam->facts, code->path);
    EACH (each, *all)
        if (owner && code->oldest_cubin > code->sm && (*each)->oldest_cubin > code->sm &&
            facts_owner(exam->facts, (*each)->path) == owner &&
            text_has(file_bare_name((*each)->path), text_format("%d", (int)(*each)->oldest_cubin)))
            return true;
    return false;
}

/* Programs load code for other GPUs and never call it. Only the framework's own is sure to run. */
static void predict(const struct examination *exam, finding_list *findings)
{
    code_list code = code_framework_first(exam), lost = {0};
    text_list products = {0};
    bool essential = false, optional = true, in_doubt = exam->predicted || exam->fate.gpu_in_doubt;
    EACH (each, code) {
        const char *product = wording_code_owner(exam->process, (*each)->path);
        bool of_framework = framework_of_file(exam->facts, (*each)->path);
        if ((*each)->verdict != FIT_UNSUPPORTED || !(of_framework || in_doubt) ||
            code_is_along_for_the_ride(exam, *each) ||
            !product_is_lost(exam, &code, (*each)->path) || !texts_add_once(&products, product))
            continue;
        *LIST_ADD(lost) = *each;
        essential |= of_framework || every_model_calls((*each)->path);
        optional &=
            !of_framework && !catalog_find((*each)->path) && is_for_newer_gpus(exam, &code, *each);
    }
    if (!lost.count)
        return;
    struct finding *finding =
        findings_add(findings,
                     optional                       ? SEVERITY_NOTE
                     : exam->predicted && essential ? SEVERITY_ERROR
                                                    : SEVERITY_WARNING,
                     BASIS_PREDICTED, "%s %s no code for %s",
                     products.count > 2 ? text_format("%s and %zu other libraries",
                                                      products.items[0], products.count - 1)
                                        : texts_join_prose(&products),
                     products.count > 1 ? "have" : "has", wording_gpu(exam->process));
    EACH (each, lost) {
        texts_add(&finding->libraries, (*each)->path);
        finding_say(finding, "holds", "%s" TEXT_CELL "%s", products.items[each - lost.items],
                    offer_of(*each));
    }
    if (optional) {
        finding_say(finding, "",
                    "Those kernels are for newer GPUs only, so a feature that needs them will not "
                    "run on this one. The rest of the package needs no change.");
        return;
    }
    finding_say(finding, "", "The first use fails with \"no kernel image is available\".");
    finding_wants(finding, (struct remedy){REMEDY_GPU_CODE, .names = finding->libraries});
}

static void check(const struct examination *exam, finding_list *findings)
{
    struct refusal refusal = exam_refusal(exam);
    if (refusal.error == CODE_NO_IMAGE || refusal.error == CODE_JIT_DISABLED)
        blame(exam, findings, &refusal);
    else if (!refusal.error && (exam->predicted || (exam->driver.started && !exam->explained.gpu)))
        predict(exam, findings);
}

const struct rule rule_no_kernel_image = {
    .id = "no-kernel-image",
    .layer = LAYER_CODE,
    .for_each_gpu = true,
    .summary = "A library has no code that this GPU can run",
    .explanation =
        "Machine code for sm_80 runs on sm_80 to sm_89 and on nothing else. PTX runs on every "
        "later "
        "GPU, once the driver has compiled it. A library with neither fails with error 209, \"no "
        "kernel image is available for execution on the device\": the GPU is newer than a build "
        "that has no PTX, or older than anything the build includes.\n"
        "Install a build that includes your GPU, or rebuild your own code for it. A newer driver "
        "or "
        "toolkit does not help a build that lacks the code. 'cudatrace inspect' shows what a build "
        "holds. With CUDA_DISABLE_PTX_JIT set, PTX does not count, and the error can be 223.",
    .checks = {check},
};
