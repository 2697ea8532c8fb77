#include "report/diagnose/rules/wording/jit.h"

#include "report/base/path.h"
#include "report/base/units.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/jit/gpu_state.h"
#include "report/knowledge/compilers.h"
#include "report/knowledge/gpus.h"
#include "report/packages/frameworks.h"
#include "tracer/gpu/catalog.h"

enum { MOST_ROWS = 8 };

static const double nearly_all = 0.95;

const char *wording_gpu(const struct process *process)
{
    struct gpu gpu = process_gpu(process);
    return gpu.sm ? gpu_describe((unsigned)gpu.sm, gpu.name) : "this GPU";
}

const char *wording_code_owner(const struct process *process, const char *path)
{
    if (!path)
        return "an unknown library";
    if (catalog_find(path)) {
        const char *version = load_version(process, &(struct load){.real = path});
        return version ? text_format("%s %s", wording_product(path), version)
                       : wording_product(path);
    }
    const struct package *framework = framework_of_file(process->facts, path);
    return framework ? wording_package(framework) : wording_owner(process->facts, path);
}

/* Several files of one product are told apart by their names. */
static const char *share_title(const struct jit_share *share, const share_list *shown)
{
    if (!share->path && share->compiler)
        return "the program";
    const char *title = wording_code_owner(share->process, share->path);
    EACH (other, *shown)
        if (share->path && (*other)->path && !text_equal((*other)->path, share->path) &&
            text_equal(wording_code_owner((*other)->process, (*other)->path), title))
            return path_base(share->path);
    return title;
}

static const char *share_reason(const struct jit_share *share)
{
    if (share->compiler)
        return compiler_title(share->compiler);
    const struct library_code *code = process_code_of(share->process, share->path);
    if (!code || code->verdict == FIT_NATIVE)
        return "driver";
    if (code_is_mostly_native(code))
        return "driver: some modules";
    return code->newest_cubin ? text_format("driver: built up to sm_%d", (int)code->newest_cubin)
                              : "driver: PTX only";
}

evidence_list wording_jit_table(const struct jit_time *time, const char *label)
{
    share_list shown = {time->by_culprit.items, time->by_culprit.count, 0};
    shown.count = shown.count < MOST_ROWS ? shown.count : MOST_ROWS;
    evidence_list rows = {0};
    *LIST_ADD(rows) =
        (struct evidence){label, .text = "code of" TEXT_CELL "compiled by" TEXT_CELL "    time"};
    EACH (each, shown) {
        const struct jit_share *share = *each;
        *LIST_ADD(rows) = (struct evidence){
            label,
            text_format("%s" TEXT_CELL "%s" TEXT_CELL "%8s", share_title(share, &shown),
                        share_reason(share), units_duration(share->seconds)),
            shown.count > 1 && share->seconds > 0 ? share->seconds / shown.items[0]->seconds : 0};
    }
    if (time->by_culprit.count > shown.count)
        *LIST_ADD(rows) =
            (struct evidence){label, .text = text_format("and %zu more" TEXT_CELL,
                                                         time->by_culprit.count - shown.count)};
    return rows;
}

const char *wording_timing_methods(const struct jit_time *time)
{
    static const char *const ways[] = {
        [METHOD_COMPILER] = "measured at the compiler",
        [METHOD_STACKS] = "measured by sampling Python stacks",
        [METHOD_MODULE_LOAD] = "inferred from loads of PTX that kept the processor busy",
        [METHOD_START] = "inferred from library starts that kept the processor busy",
    };
    /* The samples cover the ptxas or NVRTC that a compiler drove. */
    bool nested = time->by_method[METHOD_STACKS].seconds > time->all.seconds * nearly_all;
    text_list alone = {0}, with_times = {0};
    for (enum timing_method method = METHOD_COMPILER; method < METHOD_COUNT; method++) {
        const struct jit_share *share = &time->by_method[method];
        if ((share->compiles || share->seconds > 0) && !(method == METHOD_COMPILER && nested)) {
            texts_add(&alone, ways[method]);
            texts_add(&with_times,
                      text_format("%s %s", units_duration(share->seconds), ways[method]));
        }
    }
    return texts_join(alone.count > 1 ? &with_times : &alone, "; ");
}

const char *wording_jit_call(const struct jit_call *call)
{
    const char *what =
        call->call->kind == CALL_DRIVER_COMPILER ? "the driver's compiler" : call->call->function;
    return call->owner
               ? text_format("%s, for %s", what, wording_code_owner(call->process, call->owner))
               : what;
}

void finding_say_refusal(struct finding *finding, const struct examination *exam,
                         const struct refusal *refusal)
{
    finding_say(finding, "result", "%s gave %d", refusal->call->function, refusal->call->result);
    if (refusal->owner)
        finding_say(finding, "file", "%s", wording_path(exam->process, refusal->owner));
    if (refusal->call->images)
        finding_say(finding, "holds", "%s", refusal->call->images);
    if (refusal->overcome)
        finding_say(finding, "", "The program went on to load other code, and ended well.");
}
