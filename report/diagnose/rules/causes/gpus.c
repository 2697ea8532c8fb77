#include "report/diagnose/rules/causes/gpus.h"

#include <ctype.h>
#include <stdlib.h>

#include "report/base/units.h"
#include "report/jit/gpu_state.h"

/* The driver and a desktop take up to this share of a GPU that nobody computes on. */
#define IDLE_SHARE 0.05

static const char *visible_of(const struct inquiry *inquiry)
{
    return settings_get(&process_driver_environment(inquiry->process)->variables,
                        "CUDA_VISIBLE_DEVICES");
}

static const struct gpu_use *gpu_named(const struct host_state *state, const char *name)
{
    EACH (gpu, state->gpus)
        if (isdigit((unsigned char)*name) ? strtol(name, NULL, 10) == gpu - state->gpus.items
                                          : text_starts(gpu->uuid, name))
            return gpu;
    return NULL;
}

gpu_use_list inquiry_gpus(const struct inquiry *inquiry)
{
    gpu_use_list gpus = {0};
    if (!visible_of(inquiry))
        EACH (gpu, inquiry->state->gpus)
            *LIST_ADD(gpus) = gpu;
    /* The driver stops at the first entry that it does not know. */
    text_list names = texts_split(visible_of(inquiry), ", ");
    for (size_t i = 0; i < names.count && gpu_named(inquiry->state, names.items[i]); i++)
        *LIST_ADD(gpus) = gpu_named(inquiry->state, names.items[i]);
    return gpus;
}

/* NOT_KNOWN if it names none. */
static int ordinal_in(const char *message)
{
    static const char *const labels[] = {". GPU ", "(GPU ", "cuda:"};
    for (size_t i = 0; i < COUNT(labels); i++)
        if (isdigit((unsigned char)*text_or(text_between(message, labels[i], " "), "")))
            return (int)((int64_t)message_number(message, labels[i]) % 1024);
    return NOT_KNOWN;
}

const struct gpu_use *inquiry_gpu(const struct inquiry *inquiry)
{
    gpu_use_list gpus = inquiry_gpus(inquiry);
    int ordinal = ordinal_in(inquiry->message);
    if (ordinal == NOT_KNOWN)
        ordinal = gpus.count > 1 ? inquiry_number(inquiry, "LOCAL_RANK", 0) : 0;
    return (size_t)ordinal < gpus.count ? gpus.items[ordinal] : NULL;
}

void finding_say_occupants(struct finding *finding, const struct gpu_use *gpu)
{
    EACH (occupant, gpu->occupants)
        finding_say(finding, "holder", "%s%s%s", wording_occupant(occupant),
                    occupant->bytes ? ": " : "",
                    occupant->bytes ? units_memory(occupant->bytes) : "");
    if (!gpu->occupants.count)
        finding_say(finding, "holder", "none that can be seen from here, as in a container");
}

void finding_advise_idle_gpu(struct finding *finding, const struct inquiry *inquiry)
{
    if (visible_of(inquiry) || inquiry_variable(inquiry, "LOCAL_RANK"))
        return;
    EACH (gpu, inquiry->state->gpus)
        if (gpu->total && (double)gpu->used < (double)gpu->total * IDLE_SHARE &&
            gpu->mode != COMPUTE_PROHIBITED && !gpu->occupants.count) {
            const char *number = text_format("%td", gpu - inquiry->state->gpus.items);
            struct fix fix = fix_of_step(text_format("GPU %s is idle. Use that one:", number),
                                         step_set("CUDA_DEVICE_ORDER", "PCI_BUS_ID"));
            *LIST_ADD(fix.steps) = step_set("CUDA_VISIBLE_DEVICES", number);
            finding_wants(finding, (struct remedy){.fix = fix});
            return;
        }
}

static enum proof gpu_hidden(const struct inquiry *inquiry, struct finding *draft)
{
    const char *visible = visible_of(inquiry);
    if (!inquiry_knows_variables(inquiry))
        return PROOF_NONE;
    if (!visible || exam_has_no_gpu(inquiry->exam))
        return PROOF_AGAINST;
    finding_say(draft, "", "CUDA_VISIBLE_DEVICES is set to '%s'.", visible);
    return !*visible || *visible == '-' ? PROOF_FOR : PROOF_NONE;
}

static enum proof gpu_mode(const struct inquiry *inquiry, struct finding *draft)
{
    const struct gpu_use *gpu = inquiry_gpu(inquiry);
    if (!gpu || !gpu->total)
        return PROOF_NONE;
    if (gpu->mode == COMPUTE_SHARED)
        return ruled_out(draft, "the GPU's compute mode admits any process");
    finding_advise_idle_gpu(draft, inquiry);
    finding_advise(draft, cause_at(CAUSE_GPU_MODE)->cure);
    if (gpu->mode == COMPUTE_PROHIBITED)
        return proved(draft, "the GPU's compute mode is Prohibited, which admits no process");
    if (gpu->occupants.count)
        finding_say_occupants(draft, gpu);
    else
        finding_say(draft, "", "No process has it now. Another of this job's may have had it.");
    return proved(draft, "the GPU is in exclusive mode, and admits only one process at a time");
}

/* 0 if it is not known. */
static size_t gpus_count(const struct inquiry *inquiry)
{
    size_t said = (size_t)message_number(inquiry->message, "available GPUs (");
    if (said || inquiry->process->gpus.count)
        return said ? said : inquiry->process->gpus.count;
    return inquiry_gpus(inquiry).count;
}

static void gpus_say(struct finding *draft, const struct inquiry *inquiry)
{
    const char *visible = visible_of(inquiry);
    finding_say(draft, "has", "%s%s", text_count(gpus_count(inquiry), "GPU"),
                visible ? text_format(", with CUDA_VISIBLE_DEVICES=%s", visible) : "");
}

static enum proof ranks_over_gpus(const struct inquiry *inquiry, struct finding *draft)
{
    size_t gpus = gpus_count(inquiry);
    int ranks = (int)((int64_t)message_number(inquiry->message, "World size (") % 1000000);
    if (!ranks)
        ranks = inquiry_number(inquiry, "LOCAL_WORLD_SIZE",
                               inquiry_number(inquiry, "LOCAL_RANK", 0) + 1);
    bool known = gpus && (ranks > 1 || inquiry_variable(inquiry, "LOCAL_RANK"));
    if (!known)
        return inquiry_knows_variables(inquiry) && inquiry->process->rank == NOT_KNOWN &&
                       text_equal(inquiry->topic->name, "gpu-index")
                   ? PROOF_AGAINST
                   : PROOF_NONE;
    gpus_say(draft, inquiry);
    if (ranks <= (int)gpus)
        return PROOF_AGAINST;
    finding_advise(draft, text_format("Start %s on this machine (--nproc-per-node or "
                                      "--tensor-parallel-size %zu), or give the job more GPUs.",
                                      text_count(gpus, "rank"), gpus));
    return proved(draft, "the job starts %d ranks on this machine, but has %s", ranks,
                  text_count(gpus, "GPU"));
}

static enum proof index_too_high(const struct inquiry *inquiry, struct finding *draft)
{
    if (gpus_count(inquiry))
        gpus_say(draft, inquiry);
    return PROOF_NONE;
}

static enum proof device_not_set(const struct inquiry *inquiry, struct finding *draft)
{
    int rank = inquiry_number(inquiry, "LOCAL_RANK", 0);
    if (rank <= 0 || ordinal_in(inquiry->message) != 0 || gpus_count(inquiry) <= (size_t)rank)
        return PROOF_NONE;
    finding_say(draft, "", "Local rank %d used GPU 0, though it sees %zu.", rank,
                gpus_count(inquiry));
    return PROOF_FOR;
}

static enum proof gpu_too_old(const struct inquiry *inquiry, struct finding *draft)
{
    const struct gpu *gpu = inquiry->exam->gpu;
    if (gpu && gpu->sm)
        finding_say(draft, "gpu", "%s, of compute capability %d.%d", text_or(gpu->name, "unnamed"),
                    (int)gpu->sm / 10, (int)gpu->sm % 10);
    return PROOF_NONE;
}

cause_tests gpu_tests = {
    [CAUSE_GPU_HIDDEN] = gpu_hidden,           [CAUSE_GPU_MODE] = gpu_mode,
    [CAUSE_RANKS_OVER_GPUS] = ranks_over_gpus, [CAUSE_INDEX_TOO_HIGH] = index_too_high,
    [CAUSE_DEVICE_NOT_SET] = device_not_set,   [CAUSE_NO_BFLOAT16] = gpu_too_old,
    [CAUSE_GPU_LACKS_FEATURE] = gpu_too_old,
};
