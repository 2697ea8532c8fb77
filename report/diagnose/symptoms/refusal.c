#include "report/diagnose/symptoms/refusal.h"

#include "report/base/text.h"
#include "report/jit/gpu_state.h"

/* A library that serves the GPU still holds modules for other GPUs, which its runtime tries. */
static bool is_routine(const struct process *process, const struct refusal *refusal)
{
    if (refusal->error != CODE_NO_IMAGE || !process->facts || refusal->call->kind == CALL_START)
        return false;
    const struct library_code *code =
        jit_facts_code(&process->facts->jit, refusal->owner, refusal->call->sm);
    return code && code->verdict != FIT_UNSUPPORTED;
}

static bool is_overcome(const struct process *process, const struct call *refused)
{
    for (const struct call *call = refused + 1; call < process->calls.items + process->calls.count;
         call++)
        if (call->kind == CALL_MODULE && call->images && call->owner == refused->owner &&
            call_succeeded(call) && (!call->module || call->module != refused->module))
            return true;
    return false;
}

struct refusal refusal_first(const struct process *process, bool failed)
{
    struct refusal routine = {0};
    struct jit_settings settings = process_jit_settings(process);
    bool meddled = settings.forced_by || settings.forbidden_by;
    EACH (call, process->calls) {
        struct refusal refusal = {call_code_error(call), call, .owner = routine.owner};
        if (!refusal.error)
            continue;
        if (!routine.call || routine.call->owner != call->owner)
            refusal.owner = process_real_path(process, call->owner);
        if ((failed && meddled) || !is_routine(process, &refusal)) {
            refusal.overcome = !failed && is_overcome(process, call);
            return refusal;
        }
        routine = refusal;
    }
    /* Even a routine one is the cause if the program got no further. */
    bool was_last = routine.call && routine.call + 1 == process->calls.items + process->calls.count;
    return failed && was_last ? routine : (struct refusal){0};
}

bool refusal_offers(const struct process *process, const struct refusal *refusal,
                    enum image_kind kind)
{
    int sm = (int)process_gpu(process).sm;
    if (!refusal->call->images) {
        const struct library_code *code = process_code_of(process, refusal->owner);
        return code && code->verdict == (kind == IMAGE_CUBIN ? FIT_NATIVE : FIT_JIT);
    }
    return images_serve(refusal->call->images, kind, sm);
}
