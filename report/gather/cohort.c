#include "report/gather/cohort.h"

#include <ctype.h>
#include <string.h>

#include "report/base/map.h"
#include "report/base/text.h"
#include "report/jit/gpu_state.h"

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

/* Here and below, addresses will do: what is equal shares one. The processor's name, the state of
 * the compile cache and that of the host differ between hosts that are alike in all that the rules
 * judge. */
static uint64_t facts_hash(const struct facts *facts)
{
    union {
        struct facts facts;
        uint64_t words[sizeof(struct facts) / sizeof(uint64_t)];
    } copy;
    if (!facts)
        return 0;
    memcpy(&copy, facts, sizeof *facts);
    copy.facts.system.processor = NULL;
    memset(&copy.facts.jit.caches, 0, sizeof copy.facts.jit.caches);
    memset(&copy.facts.jit.uses, 0, sizeof copy.facts.jit.uses);
    memset(&copy.facts.state, 0, sizeof copy.facts.state);
    uint64_t hash = 1;
    for (size_t i = 0; i < COUNT(copy.words); i++)
        hash = mix(hash, copy.words[i]);
    return hash;
}

/* Ranks put their own numbers into one message. */
static uint64_t words_hash(uint64_t hash, const struct process *process)
{
    EACH (each, process->statements)
        for (const char *at = text_or((*each)->message, ""); *at; at++)
            hash = isdigit((unsigned char)*at) ? hash : mix(hash, (unsigned char)*at);
    return process->crash ? mix(mix(hash, (uint64_t)process->crash->signal),
                                (uintptr_t)process->crash->library)
                          : hash;
}

static uint64_t history_hash(const struct process *process)
{
    uint64_t hash = words_hash(mix(facts_hash(process->facts), (uintptr_t)process->exe), process);
    for (const struct process *image = process; image; image = image->parent) {
        EACH (load, image->loads) {
            hash = mix(mix(hash, (uintptr_t)load->requested), (uintptr_t)load->requester);
            hash = mix(mix(hash, (uintptr_t)load->real), (uintptr_t)load->error);
            hash = mix(hash, (uint64_t)load->outcome << 1 | load->redirected);
        }
        EACH (lookup, image->failed_lookups)
            hash = mix(hash, (uintptr_t)lookup->function);
        EACH (call, image->calls)
            if (call->result)
                hash = mix(mix(hash, (uintptr_t)call->function), (uint64_t)call->result);
    }
    return hash;
}

/* Every rank has its own CUDA_VISIBLE_DEVICES. The GPUs that it leaves are compared instead. */
static char *cohort_key(const struct process *process)
{
    struct buffer key = {0};
    buffer_format(&key, "%llx %d %d %d %d %d %s", (unsigned long long)history_hash(process),
                  process->ending.known, process->ending.status, process->ending.signal,
                  process->running, process->driver_api,
                  text_or(process_variable(process, "LD_LIBRARY_PATH"), ""));
    EACH (gpu, process->gpus)
        buffer_format(&key, " %lld", (long long)gpu->sm);
    EACH (setting, process_driver_environment(process)->variables)
        if (text_starts(setting->name, "CUDA_") &&
            !text_equal(setting->name, "CUDA_VISIBLE_DEVICES"))
            buffer_format(&key, " %s=%s", setting->name, setting->value);
    return key.bytes;
}

cohort_list cohorts_find(const struct trace *trace)
{
    cohort_list cohorts = {0};
    struct map positions = {0};
    EACH (each, trace->processes) {
        const struct process *process = *each;
        char *key = cohort_key(process);
        struct map_entry *entry = map_put(&positions, key);
        memory_free(key);
        if (!entry->value) {
            LIST_ADD(cohorts)->first = process;
            entry->value = (void *)(uintptr_t)cohorts.count;
        }
        *LIST_ADD(cohorts.items[(uintptr_t)entry->value - 1].members) = process;
    }
    return cohorts;
}
