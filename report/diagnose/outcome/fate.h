/* How one process and its job ended: what outcome/ judges its symptoms by. */
#ifndef REPORT_DIAGNOSE_OUTCOME_FATE_H
#define REPORT_DIAGNOSE_OUTCOME_FATE_H

#include "report/diagnose/outcome/mentions.h"
#include "report/diagnose/outcome/root.h"

struct fate {
    const struct trace *trace;
    const struct job_outcome *outcome;
    const struct process *process;
    symptom_list symptoms; /* its own, and the ends of its children that left no trace */
    symptom_list words;    /* those that tell why it failed; none unless the job failed with it */

    struct ending ending; /* the process's own, or else its job's */
    bool job_succeeded;   /* it is known to have exited with 0 */
    bool failed;          /* the process failed, and the job with it */
    bool silent;          /* it failed and nothing says why, which leaves only the clock to go by */
    bool gpu_in_doubt;    /* it failed, and either in silence or with words about the GPU */
};

struct fate fate_find(const struct trace *trace, const struct job_outcome *outcome,
                      const struct process *process);

/* Whether any of its `words` does that: see mentions.h. */
bool fate_names(const struct fate *fate, const char *name);
bool fate_is_about(const struct fate *fate, enum subject subject);

#endif
