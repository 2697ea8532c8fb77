/* Whether the driver's compile cache will spare the next run what this one compiled. */
#ifndef REPORT_DIAGNOSE_RULES_CACHES_OUTLOOK_H
#define REPORT_DIAGNOSE_RULES_CACHES_OUTLOOK_H

#include "report/jit/time.h"
#include "report/machine/jit/settings.h"

enum answer { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES };

struct cache_outlook {
    const struct process *process;
    struct jit_settings settings;
    int64_t bytes_before, bytes_after; /* or NOT_KNOWN */
    int64_t needed;                    /* an estimate, unless it was seen to be stored */
    int64_t advised_limit;
    enum answer writable, fits, kept;
    const char *refusal; /* why it is not writable, where that is known */
    enum cache_storage storage;
    enum answer stalls_again;
};

/* For the process that compiled most, else one that loaded from the cache, else NULL. */
const struct cache_outlook *cache_outlook_measure(const struct jit_time *time);

/* For a process that is about to compile this much. */
struct cache_outlook cache_outlook_predict(const struct process *process, double ptx_bytes,
                                           double modules);

/* "1.1 GB (the default)" */
const char *cache_outlook_limit(const struct cache_outlook *outlook);

#endif
