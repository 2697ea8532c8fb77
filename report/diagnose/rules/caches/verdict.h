/* Whether each compiler's cache will spare the next run what this one compiled. */
#ifndef REPORT_DIAGNOSE_RULES_CACHES_VERDICT_H
#define REPORT_DIAGNOSE_RULES_CACHES_VERDICT_H

#include "report/diagnose/outcome/costs.h"
#include "report/diagnose/rules/caches/outlook.h"
#include "report/knowledge/compilers.h"

/* Of several, the later one here counts. */
enum cache_fault {
    CACHE_SOUND,
    CACHE_NOT_KEPT,
    CACHE_UNFILLED, /* the compiler worked, and nothing was stored */
    CACHE_ABSENT,
    CACHE_OFF,
    CACHE_UNWRITABLE,
};
extern const char *const cache_fault_names[];

struct cache_verdict {
    const struct compiler *compiler;
    const struct process *process;
    struct cache_use use; /* of the process that fared worst */
    double seconds;       /* 0 if the compiler was only imported */
    double avoidable;     /* the part of those that a cache with its work would have spared */
    bool warm;
    enum cache_fault fault;
    const struct cache_miss *miss; /* why earlier work in it was of no use, or NULL */
    bool can_be_copied;            /* it has entries, and cudatrace could read them */
    struct cost cost;
    enum answer on, writable, kept, stalls_again;
};
typedef LIST(struct cache_verdict) cache_verdict_list;
typedef LIST(const struct cache_verdict *) verdict_selection;

/* One for each compiler that ran, or whose cache may have ended the job; the weightiest first.
 * Where nothing was sampled, also for those that were only imported. */
cache_verdict_list cache_verdicts_make(const struct trace *trace, const struct job_outcome *outcome,
                                       const struct jit_time *time);

/* False for NULL, and where the cache simply had not met this program. */
bool cache_miss_has_cure(const struct cache_miss *miss);

/* NULL if that compiler has none. */
const struct cache_verdict *cache_verdict_find(const cache_verdict_list *verdicts,
                                               const char *compiler);

#endif
