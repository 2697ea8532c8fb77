/* The host's memory, and the limits on it. */
#include "report/base/units.h"
#include "report/diagnose/rules/causes/inquiry.h"

#define MIB ((int64_t)1 << 20)

/* NCCL's manual asks for 1 GB of shared memory. Docker gives 64 MB, and 8 MB to lock. */
#define AMPLE_SHM (1000 * MIB)
#define SMALL_SHM (256 * MIB)
#define SMALL_MEMLOCK (128 * MIB)

static void kills_say(struct finding *draft, const struct inquiry *inquiry)
{
    const struct ending *job = trace_ending(inquiry->exam->trace);
    finding_say(draft, "killed", "%s, by the kernel, for memory, while the job ran",
                job->oom_kills == 1 ? "1 process" : text_format("%d processes", job->oom_kills));
    if (job->peak_bytes)
        finding_say(draft, "peak", "%s, in the job's largest process",
                    units_memory(job->peak_bytes));
}

/* For a process that died of SIGKILL. A scheduler that says why has counted elsewhere. */
static enum proof without_kills(const struct inquiry *inquiry, struct finding *draft)
{
    return trace_ending(inquiry->exam->trace)->kills_counted &&
                   text_equal(inquiry->topic->name, "killed")
               ? ruled_out(draft, "the kernel killed nothing for memory while the job ran")
               : PROOF_NONE;
}

static enum proof memory_limit(const struct inquiry *inquiry, struct finding *draft)
{
    int64_t limit = inquiry->limits.cgroup_memory;
    if (text_has(inquiry->message, "kill event") || text_has(inquiry->message, "OOMKilled") ||
        text_has(inquiry->message, "job memory limit"))
        return PROOF_FOR;
    if (!trace_ending(inquiry->exam->trace)->oom_kills) {
        enum proof proof = without_kills(inquiry, draft);
        if (proof == PROOF_NONE && limit)
            finding_say(draft, "limit", "%s of memory, by its cgroup", units_memory(limit));
        return proof == PROOF_NONE && inquiry->state->known && !limit ? PROOF_AGAINST : proof;
    }
    if (!limit)
        return PROOF_AGAINST;
    kills_say(draft, inquiry);
    return proved(draft, "the job was killed for memory: its container or cluster job has %s",
                  units_memory(limit));
}

static enum proof memory_full(const struct inquiry *inquiry, struct finding *draft)
{
    int64_t memory = inquiry->limits.memory;
    if (!trace_ending(inquiry->exam->trace)->oom_kills)
        return without_kills(inquiry, draft);
    kills_say(draft, inquiry);
    if (inquiry->system->wsl)
        finding_say(draft, "",
                    "WSL gets half of Windows' memory, unless .wslconfig says otherwise.");
    return proved(draft, "the job was killed because the machine ran out of memory%s",
                  memory ? text_format(", of which it has %s", units_memory(memory)) : "");
}

static enum proof request_huge(const struct inquiry *inquiry, struct finding *draft)
{
    const struct limits *limits = &inquiry->limits;
    if (limits->memory)
        finding_say(draft, "has", "%s of memory%s", units_memory(limits->memory),
                    limits->cgroup_memory ? text_format(", and the job may use %s",
                                                        units_memory(limits->cgroup_memory))
                                          : "");
    return PROOF_NONE;
}

static enum proof address_limit(const struct inquiry *inquiry, struct finding *draft)
{
    int64_t limit = inquiry->limits.address_space;
    if (!limit || text_has(inquiry->message, "total capacity"))
        return inquiry->state->known ? PROOF_AGAINST : PROOF_NONE;
    draft->basis = BASIS_INFERRED;
    return proved(draft, "%s, most likely because ulimit -v allows it only %s of address space",
                  inquiry->topic->headline, units_memory(limit));
}

static bool is_only_cause(const struct inquiry *inquiry)
{
    return !inquiry->topic->causes[1];
}

static enum proof shm_small(const struct inquiry *inquiry, struct finding *draft)
{
    const struct place_state *shm = &inquiry->state->shm;
    if (!is_only_cause(inquiry) && text_equal(inquiry_variable(inquiry, "NCCL_SHM_DISABLE"), "1"))
        return PROOF_AGAINST;
    if (!shm->exists || !shm->size)
        return PROOF_NONE;
    const char *room =
        text_format("%s, of which %s is free", units_memory(shm->size), units_memory(shm->free));
    if (shm->free >= AMPLE_SHM && !is_only_cause(inquiry))
        return ruled_out(draft, "/dev/shm has %s", room);
    finding_say(draft, "shm", "%s", room);
    if (shm->free >= SMALL_SHM)
        return PROOF_NONE;
    draft->basis = is_only_cause(inquiry) ? BASIS_MEASURED : BASIS_INFERRED;
    if (shm->size >= AMPLE_SHM) {
        finding_advise_step(draft, "See what fills it, and remove what ended jobs have left:",
                            step_run("ls -lhS /dev/shm"));
        return proved(draft, "%s: /dev/shm is full", inquiry->topic->headline);
    }
    return proved(draft, "%s: /dev/shm has only %s", inquiry->topic->headline,
                  units_memory(shm->size));
}

static enum proof memlock_low(const struct inquiry *inquiry, struct finding *draft)
{
    int64_t limit = inquiry->limits.locked_memory;
    if (!inquiry->state->known)
        return PROOF_NONE;
    if (!is_only_cause(inquiry) && (!inquiry->state->infiniband ||
                                    text_equal(inquiry_variable(inquiry, "NCCL_IB_DISABLE"), "1")))
        return PROOF_AGAINST;
    if (!limit)
        return ruled_out(draft, "locked memory has no limit");
    finding_say(draft, "limit", "%s of locked memory (ulimit -l)", units_memory(limit));
    draft->basis = BASIS_INFERRED;
    return limit < SMALL_MEMLOCK ? PROOF_FOR : PROOF_NONE;
}

static enum proof files_limit(const struct inquiry *inquiry, struct finding *draft)
{
    if (inquiry->limits.open_files)
        finding_say(draft, "limit", "%lld open files (ulimit -n)",
                    (long long)inquiry->limits.open_files);
    return PROOF_NONE;
}

cause_tests host_tests = {
    [CAUSE_MEMORY_LIMIT] = memory_limit, [CAUSE_MEMORY_FULL] = memory_full,
    [CAUSE_REQUEST_HUGE] = request_huge, [CAUSE_ADDRESS_LIMIT] = address_limit,
    [CAUSE_SHM_SMALL] = shm_small,       [CAUSE_MEMLOCK_LOW] = memlock_low,
    [CAUSE_FILES_LIMIT] = files_limit,
};
