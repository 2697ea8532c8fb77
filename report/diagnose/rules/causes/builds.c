/* Why a compiler refused its work, or was killed. */
#include <string.h>

#include "report/base/path.h"
#include "report/base/units.h"
#include "report/base/version.h"
#include "report/diagnose/rules/causes/inquiry.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/failures/nvcc_options.h"
#include "report/knowledge/gpus.h"

/* What one nvcc takes for a large kernel, as those of flash-attn are. */
#define BYTES_PER_COMPILE ((int64_t)8 << 30)

static const struct toolkit *toolkit_used(const struct inquiry *inquiry, struct finding *draft)
{
    EACH (toolkit, inquiry->state->toolkits)
        if (toolkit->used) {
            finding_say(draft, "nvcc", "%s, of CUDA %s",
                        wording_path(inquiry->process, toolkit->nvcc), toolkit->release);
            return toolkit;
        }
    return NULL;
}

static const char *frameworks_cuda(const struct inquiry *inquiry)
{
    const struct package *torch = facts_package(inquiry->process->facts, "torch", NULL);
    return torch ? torch->cuda : NULL;
}

/* Frameworks refuse an nvcc of another major release than their own. Either bound may be NULL. */
static void toolkit_advise(struct finding *draft, const struct inquiry *inquiry, const char *cuda,
                           const char *least, const char *most)
{
    struct build build = {.cuda = cuda};
    struct build_need *need = LIST_ADD(build.needs);
    *need = (struct build_need){NEED_NVCC, "nvcc", .least_release = least};
    EACH (toolkit, inquiry->state->toolkits)
        if (!need->have && !toolkit->used &&
            (!cuda || version_part(toolkit->release, 0) == version_part(cuda, 0)) &&
            (!least || version_compare(toolkit->release, least) >= 0) &&
            (!most || version_compare(toolkit->release, most) <= 0)) {
            need->have = path_folder(path_folder(toolkit->nvcc));
            finding_say(draft, "have", "%s, of CUDA %s",
                        wording_path(inquiry->process, toolkit->nvcc), toolkit->release);
        }
    if (need->have || !most)
        finding_wants(draft, (struct remedy){REMEDY_TOOLCHAIN, .build = build});
}

static enum proof toolkit_off_path(const struct inquiry *inquiry, struct finding *draft)
{
    if (!inquiry->state->toolkits.count || inquiry->state->toolkits.items[0].used)
        return inquiry->state->known ? PROOF_AGAINST : PROOF_NONE;
    toolkit_advise(draft, inquiry, frameworks_cuda(inquiry), NULL, NULL);
    return draft->evidence.count ? PROOF_FOR : PROOF_AGAINST;
}

static enum proof toolkit_absent(const struct inquiry *inquiry, struct finding *draft)
{
    if (inquiry->state->known && text_equal(inquiry->topic->name, "nvcc-missing"))
        toolkit_advise(draft, inquiry, frameworks_cuda(inquiry), NULL, NULL);
    return PROOF_NONE;
}

static enum proof toolkit_differs(const struct inquiry *inquiry, struct finding *draft)
{
    const char *message = inquiry->message;
    const char *has = text_or(text_between(message, "detected CUDA version (", ")"),
                              text_between(message, "Installed CUDA version ", " "));
    const char *needs = text_or(text_between(message, "PyTorch (", ")"),
                                text_between(message, "was compiled with ", ","));
    needs = version_part(needs, 1) >= 0 ? version_cut(needs, 2) : frameworks_cuda(inquiry);
    if (!has || !needs)
        return PROOF_NONE;
    toolkit_used(inquiry, draft);
    toolkit_advise(draft, inquiry, needs, NULL, NULL);
    finding_advise(draft,
                   text_format("Install PyTorch's build for CUDA %d.", version_part(has, 0)));
    return proved(draft, "nvcc is of CUDA %s, but PyTorch was built with CUDA %s", has, needs);
}

/* Of 'compute_120' or 'sm_90a'; else 0. */
static unsigned refused_sm(const char *message)
{
    double sm = message_number(message, "compute_");
    sm = sm ? sm : message_number(message, "sm_");
    return sm < 10000 ? (unsigned)sm : 0;
}

static const char *nvcc_title(const struct toolkit *toolkit)
{
    return toolkit ? text_format("nvcc %s", toolkit->release) : "this nvcc";
}

/* Without the release, the GPU's age decides: no toolkit in use is older than a dropped GPU. */
static enum proof nvcc_old_for_gpu(const struct inquiry *inquiry, struct finding *draft)
{
    unsigned sm = refused_sm(inquiry->message);
    const struct gpu_generation *generation = gpu_generation_find(sm);
    const struct toolkit *toolkit = toolkit_used(inquiry, draft);
    if (!generation)
        return PROOF_NONE;
    if (toolkit ? version_compare(toolkit->release, generation->first_toolkit) >= 0
                : generation->last_toolkit != NULL)
        return PROOF_AGAINST;
    toolkit_advise(draft, inquiry, frameworks_cuda(inquiry), generation->first_toolkit, NULL);
    return proved(draft, "%s is too old to build for %s, which needs CUDA %s or newer",
                  nvcc_title(toolkit), gpu_describe(sm, NULL), generation->first_toolkit);
}

static void architectures_advise(struct finding *draft, const struct inquiry *inquiry)
{
    const struct gpu *gpu = inquiry->exam->gpu;
    const struct gpu_generation *own = gpu ? gpu_generation_find((unsigned)gpu->sm) : NULL;
    if (own && !own->last_toolkit && inquiry_variable(inquiry, "TORCH_CUDA_ARCH_LIST"))
        finding_advise_step(
            draft, "Build only for this machine's GPU:",
            step_set("TORCH_CUDA_ARCH_LIST", text_format("%u.%u", own->sm / 10, own->sm % 10)));
    else
        finding_advise(draft,
                       text_format("Take it out of -arch, -gencode, TORCH_CUDA_ARCH_LIST or "
                                   "CUDAARCHS, and name the GPU that you have (%s).",
                                   own ? text_format("-arch=sm_%u", own->sm) : "-arch=native"));
}

static enum proof nvcc_dropped_gpu(const struct inquiry *inquiry, struct finding *draft)
{
    unsigned sm = refused_sm(inquiry->message);
    const struct gpu_generation *generation = gpu_generation_find(sm);
    const struct toolkit *toolkit = toolkit_used(inquiry, draft);
    if (!generation)
        return PROOF_NONE;
    const char *last = generation->last_toolkit;
    if (!last || (toolkit && version_compare(toolkit->release, last) <= 0))
        return PROOF_AGAINST;
    architectures_advise(draft, inquiry);
    size_t remedies = draft->remedies.count;
    toolkit_advise(draft, inquiry, frameworks_cuda(inquiry), generation->first_toolkit, last);
    if (draft->remedies.count == remedies)
        finding_advise(draft, text_format("If you do need sm_%u, build with CUDA %s.", sm, last));
    return proved(draft, "%s no longer builds for %s; the last that does is CUDA %s",
                  nvcc_title(toolkit), gpu_describe(sm, NULL), last);
}

static const char *refused_option(const struct inquiry *inquiry)
{
    text_list quotes = message_quotes(text_between(inquiry->message, "nvcc fatal", "\n"));
    return quotes.count ? quotes.items[0] : "";
}

static bool is_gcc_option(const char *option)
{
    return (text_starts(option, "-f") || text_starts(option, "-W") || text_starts(option, "-m") ||
            text_equal(option, "-pthread")) &&
           !nvcc_option_first_release(option);
}

static enum proof nvcc_old_for_option(const struct inquiry *inquiry, struct finding *draft)
{
    const char *option = refused_option(inquiry), *least = nvcc_option_first_release(option);
    const char *cuda = frameworks_cuda(inquiry);
    const struct toolkit *toolkit = toolkit_used(inquiry, draft);
    bool behind = toolkit && cuda && version_compare(toolkit->release, version_cut(cuda, 2)) < 0;
    if (is_gcc_option(option) ||
        (toolkit && least && version_compare(toolkit->release, least) >= 0))
        return PROOF_AGAINST;
    if (!least && !behind)
        return PROOF_NONE;
    toolkit_advise(draft, inquiry, cuda, least, NULL);
    draft->basis = least ? BASIS_MEASURED : BASIS_INFERRED;
    return proved(draft, "the CUDA toolkit is too old: %s does not know %s, %s",
                  nvcc_title(toolkit), option,
                  least ? text_format("which came with CUDA %s", least)
                        : text_format("and PyTorch is for CUDA %s", cuda));
}

static enum proof option_of_gcc(const struct inquiry *inquiry, struct finding *draft)
{
    const char *option = refused_option(inquiry);
    return is_gcc_option(option)
               ? proved(draft, "nvcc was given %s, which is an option of gcc", option)
               : PROOF_NONE;
}

static enum proof gcc_too_new(const struct inquiry *inquiry, struct finding *draft)
{
    const struct toolkit *toolkit = toolkit_used(inquiry, draft);
    int64_t newest = (int64_t)message_number(inquiry->message, "gcc versions later than ");
    if (!newest && toolkit && !text_has(inquiry->message, "clang"))
        newest = toolkit->newest_gcc;
    if (!newest)
        return PROOF_NONE;
    const struct host_compiler *best = NULL;
    EACH (compiler, inquiry->state->host_compilers)
        if (compiler->major <= newest && (!best || compiler->major > best->major))
            best = compiler;
    if (best) {
        const char *gcc =
            path_join(path_folder(best->path), text_format("gcc-%d", (int)best->major));
        struct fix fix =
            fix_of_step("Build with the older one that is installed:", step_set("CC", gcc));
        *LIST_ADD(fix.steps) = step_set("CXX", best->path);
        *LIST_ADD(fix.steps) = step_set("NVCC_PREPEND_FLAGS", text_format("-ccbin=%s", best->path));
        finding_wants(draft, (struct remedy){.fix = fix});
    } else {
        finding_advise(draft,
                       text_format("Install gcc-%d and g++-%d and name them in CC and CXX, and "
                                   "to nvcc with -ccbin. Or use a newer toolkit.",
                                   (int)newest, (int)newest));
    }
    return proved(draft, "gcc is too new for %s, which takes gcc %d at most", nvcc_title(toolkit),
                  (int)newest);
}

static enum proof build_memory(const struct inquiry *inquiry, struct finding *draft)
{
    const struct limits *limits = &inquiry->limits;
    int64_t memory = limits->cgroup_memory ? limits->cgroup_memory : limits->memory;
    const struct process *leader = trace_leader(inquiry->exam->trace);
    int64_t jobs = (int64_t)message_number(
        text_format("=%s", text_or(process_variable(leader, "MAX_JOBS"), "")), "=");
    bool counted = trace_ending(inquiry->exam->trace)->oom_kills > 0;
    if (memory) {
        finding_say(draft, "has", "%s of memory for %s; MAX_JOBS is %s", units_memory(memory),
                    text_count((size_t)limits->cores, "core"),
                    jobs ? text_format("%lld", (long long)jobs) : "not set");
        int64_t fewer = (jobs ? jobs : limits->cores) / 2, fit = memory / BYTES_PER_COMPILE;
        fewer = fit < fewer ? fit : fewer;
        struct fix fix =
            fix_of_step("Run fewer compilers at once:",
                        step_set("MAX_JOBS", text_format("%d", fewer > 1 ? (int)fewer : 1)));
        fix.partial = true;
        if (jobs != 1)
            finding_wants(draft, (struct remedy){.fix = fix});
        finding_advise(draft, "Give the build more memory, or take a wheel that is built already.");
    }
    if (counted)
        finding_say(draft, "", "The kernel killed a process for memory while the job ran.");
    draft->basis = counted ? BASIS_MEASURED : BASIS_INFERRED;
    return proved(draft, "a compiler was killed%s for want of memory",
                  counted ? "" : ", most likely");
}

cause_tests build_tests = {
    [CAUSE_TOOLKIT_ABSENT] = toolkit_absent,     [CAUSE_TOOLKIT_OFF_PATH] = toolkit_off_path,
    [CAUSE_TOOLKIT_DIFFERS] = toolkit_differs,   [CAUSE_NVCC_OLD_FOR_GPU] = nvcc_old_for_gpu,
    [CAUSE_NVCC_DROPPED_GPU] = nvcc_dropped_gpu, [CAUSE_NVCC_OLD_FOR_OPTION] = nvcc_old_for_option,
    [CAUSE_OPTION_OF_GCC] = option_of_gcc,       [CAUSE_GCC_TOO_NEW] = gcc_too_new,
    [CAUSE_BUILD_MEMORY] = build_memory,
};
