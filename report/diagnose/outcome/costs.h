/* What each symptom that is no failed load did to the job. */
#ifndef REPORT_DIAGNOSE_OUTCOME_COSTS_H
#define REPORT_DIAGNOSE_OUTCOME_COSTS_H

#include "report/diagnose/outcome/fate.h"
#include "report/diagnose/symptoms/problem.h"
#include "report/diagnose/symptoms/refusal.h"
#include "report/knowledge/compilers.h"

struct cost cost_of_lookup(const struct fate *fate, const struct failed_lookup *lookup);
struct cost cost_of_refusal(const struct fate *fate, const struct refusal *refusal);

/* Of a symbol that a loaded library lacks, which the loader looks for at its first call. */
struct cost cost_of_lazy_symbol(const struct fate *fate);

/* Of the failed loads of a package that hid them. `problems` are all of the process's. */
struct cost cost_of_hidden_loads(const struct fate *fate, const problem_list *problems,
                                 const struct package *package);

/* Of an instruction that the processor lacks. */
struct cost cost_of_illegal_instruction(const struct fate *fate);

/* The library, and not the program, whose code the process died in, after the loader was done with
 * it; or NULL. */
const char *outcome_died_in(const struct fate *fate);

/* `asker` is NULL where no program was seen to be started or looked for. `guessed` without `fatal`
 * says that it may be the reason. */
struct cost cost_of_build(const struct fate *fate, const struct build *build,
                          const struct process *asker);

/* Where a process was seen to use a compiler's cache. */
struct cache_sighting {
    const struct cache_use *use;
    const struct process *process;
    const struct watched *watched; /* NULL where only the library saw the compiler */
    int64_t at;
};

/* Of a cache that cannot be written. `guessed` without `fatal` says that it may be the reason. */
struct cost cost_of_cache(const struct trace *trace, const struct job_outcome *outcome,
                          const struct compiler *compiler, const struct cache_sighting *sighting,
                          bool compiled);

#endif
