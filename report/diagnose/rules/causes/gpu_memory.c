/* Who had the GPU's memory. A message's own figures are of the moment of the failure, and NVML's of
 * the time just after the job. */
#include "report/base/units.h"
#include "report/diagnose/rules/causes/gpus.h"

#define GIB ((int64_t)1 << 30)

/* Shares of the GPU. Between the two, others' use neither explains a failure nor is beside the
 * point. */
#define LARGE_SHARE 0.25
#define SMALL_SHARE 0.10

/* A library needs a few hundred megabytes to start, and a context as much. */
#define TOO_LITTLE_FREE (GIB / 2)
#define AMPLE_FREE (2 * GIB)
#define CONTEXT_BYTES GIB

/* In bytes. With no `total`, the message has none. */
struct figures {
    int64_t total, free, others;
    int64_t wanted, unused; /* by PyTorch's allocator */
};

static struct figures torch_figures(const char *message)
{
    struct figures figures = {
        .total = message_bytes(message, "total capacity of ") +
                 message_bytes(message, "total capacty of "),
        .free = message_bytes(message, "of which "),
        .wanted = message_bytes(message, "Tried to allocate "),
        .unused = message_bytes(message, "by PyTorch, and "),
    };
    int64_t own = message_bytes(message, "this process has ");
    if (!own)
        own = message_bytes(message, "allocated memory ") + figures.unused + CONTEXT_BYTES;
    figures.others = figures.total - figures.free - own;
    return figures;
}

/* vLLM says "Free memory on device cuda:0 (3.2/23.6 GiB) on startup", before it has taken any. */
static struct figures figures_of(const char *message)
{
    const char *pair = text_between(message, "Free memory on device", " on startup");
    if (!pair)
        return torch_figures(message);
    struct figures figures = {.total = message_bytes(pair, "/")};
    double free = message_number(pair, "("), total = message_number(pair, "/");
    figures.free = free < total ? (int64_t)(free / total * (double)figures.total) : figures.total;
    figures.others = figures.total - figures.free;
    return figures;
}

static bool is_share(int64_t bytes, int64_t total, double share)
{
    return total && (double)bytes >= (double)total * share;
}

/* False if it is not known. */
static bool others_use(const struct inquiry *inquiry, int64_t *used, int64_t *total)
{
    struct figures figures = figures_of(inquiry->message);
    const struct gpu_use *gpu = inquiry_gpu(inquiry);
    *total = figures.total ? figures.total : gpu ? gpu->total : 0;
    *used = figures.total ? figures.others : gpu ? gpu->used : 0;
    return *total;
}

static void fraction_advise(struct finding *draft, const struct inquiry *inquiry)
{
    struct figures figures = figures_of(inquiry->message);
    int percent =
        figures.total ? (int)(100.0 * (double)figures.free / (double)figures.total) - 1 : 0;
    if (!text_equal(inquiry->topic->name, "gpu-fraction") || percent < 10)
        return;
    struct fix fix = {.summary = "Have the server take only what is free, by adding"};
    texts_add(&fix.options, text_format("--gpu-memory-utilization=0.%02d", percent));
    finding_wants(draft, (struct remedy){.fix = fix});
}

static enum proof gpu_held(const struct inquiry *inquiry, struct finding *draft)
{
    int64_t used, total;
    if (!others_use(inquiry, &used, &total))
        return PROOF_NONE;
    if (!is_share(used, total, SMALL_SHARE))
        return ruled_out(draft, "other processes hold only %s of the GPU's %s", units_memory(used),
                         units_memory(total));
    const struct gpu_use *gpu = inquiry_gpu(inquiry);
    if (gpu && is_share(gpu->used, gpu->total, SMALL_SHARE))
        finding_say_occupants(draft, gpu);
    else if (gpu)
        finding_say(draft, "", "They have ended since, and may have been this job's own.");
    if (!is_share(used, total, LARGE_SHARE)) {
        finding_say(draft, "others", "%s of the GPU's %s", units_memory(used), units_memory(total));
        return PROOF_NONE;
    }
    finding_advise_idle_gpu(draft, inquiry);
    finding_advise(draft, "Wait for them, or end those that are yours; nvidia-smi lists them.");
    fraction_advise(draft, inquiry);
    return proved(draft, "%s: other processes hold %s of its %s",
                  text_equal(inquiry->topic->name, "gpu-memory")
                      ? inquiry->topic->headline
                      : "the GPU has too little memory free",
                  units_memory(used), units_memory(total));
}

static enum proof gpu_fragmented(const struct inquiry *inquiry, struct finding *draft)
{
    struct figures figures = figures_of(inquiry->message);
    if (figures.unused < figures.wanted || !is_share(figures.unused, figures.total, SMALL_SHARE) ||
        is_share(figures.others, figures.total, LARGE_SHARE))
        return PROOF_NONE;
    draft->basis = BASIS_INFERRED;
    finding_say(draft, "", "It wanted %s, while it had %s reserved and unused.",
                units_memory(figures.wanted), units_memory(figures.unused));
    return PROOF_FOR;
}

static enum proof gpu_filled(const struct inquiry *inquiry, struct finding *draft)
{
    struct figures figures = figures_of(inquiry->message);
    if (!figures.total || is_share(figures.others, figures.total, LARGE_SHARE))
        return PROOF_NONE;
    finding_say(draft, "", "It wanted %s more, with %s free. It had most of the rest itself.",
                units_memory(figures.wanted), units_memory(figures.free));
    return proved(draft, "the job needs more memory than the GPU's %s",
                  units_memory(figures.total));
}

static enum proof gpu_filled_first(const struct inquiry *inquiry, struct finding *draft)
{
    const struct call *call = inquiry->call;
    int64_t used, total;
    if (!call || call->gpu_total <= 0 ||
        (others_use(inquiry, &used, &total) && is_share(used, total, LARGE_SHARE)))
        return PROOF_NONE;
    const char *left =
        text_format("%s of the GPU's %s was free when %s failed", units_memory(call->gpu_free),
                    units_memory(call->gpu_total), call->function);
    if (call->gpu_free >= AMPLE_FREE)
        return ruled_out(draft, "%s", left);
    finding_say(draft, "memory", "%s", left);
    return call->gpu_free < TOO_LITTLE_FREE
               ? proved(draft, "%s: no GPU memory was left for it", inquiry->topic->headline)
               : PROOF_NONE;
}

static enum proof fraction_high(const struct inquiry *inquiry, struct finding *draft)
{
    struct figures figures = figures_of(inquiry->message);
    if (!figures.total)
        return PROOF_NONE;
    fraction_advise(draft, inquiry);
    return proved(draft, "the server is told to take more of the GPU than the %s that is free",
                  units_memory(figures.free));
}

static enum proof context_long(const struct inquiry *inquiry, struct finding *draft)
{
    double fits = message_number(inquiry->message, "maximum model length is ") +
                  message_number(inquiry->message, "stored in KV cache (");
    if (fits < 1)
        return text_has(inquiry->message, "KV cache") ? PROOF_NONE : PROOF_AGAINST;
    struct fix fix = {.summary = "Shorten it, by adding"};
    texts_add(&fix.options, text_format("--max-model-len=%.0f", fits));
    finding_wants(draft, (struct remedy){.fix = fix});
    finding_advise(draft, cause_at(CAUSE_WEIGHTS_FILL)->cure);
    return proved(draft,
                  "the context is too long: beside the weights, the GPU has room for %.0f tokens",
                  fits);
}

cause_tests gpu_memory_tests = {
    [CAUSE_GPU_HELD] = gpu_held,           [CAUSE_GPU_FRAGMENTED] = gpu_fragmented,
    [CAUSE_GPU_FILLED] = gpu_filled,       [CAUSE_GPU_FILLED_FIRST] = gpu_filled_first,
    [CAUSE_FRACTION_HIGH] = fraction_high, [CAUSE_CONTEXT_LONG] = context_long,
};
