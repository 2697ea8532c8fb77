/* Judges what a failed load cost the program. Most cost nothing: they are probes. The reasoning is
 * in docs/findings.md. */
#ifndef REPORT_DIAGNOSE_OUTCOME_LOADS_H
#define REPORT_DIAGNOSE_OUTCOME_LOADS_H

#include "report/base/map.h"
#include "report/diagnose/symptoms/problem.h"

/* A program gives up on a library within this time, traceback and clean-up included. */
#define GIVING_UP_NS 10000000000

struct load_context {
    const struct process *process;
    const struct ending *ending;
    bool job_succeeded;
    bool predicted;              /* the simulation has left out every mere probe */
    const struct load *last_try; /* the last dlopen that is not part of giving up */
    struct map successes;        /* by stem */
    struct map variants;         /* the last load that succeeded, by try_family() */
};

struct load_context load_context_start(const struct process *process, const struct ending *ending,
                                       bool job_succeeded);

/* Whether the program got this very library after all: by another spelling, from another place or
 * on a second try. */
bool load_succeeded_later(const struct load_context *context, const struct load *failed);

/* Whether the load was of a GPU library, or of a file that links one. */
bool problem_involves_gpu(const struct problem *problem);

/* Sets the problem's `severity`, `fatal`, `need_guessed` and `optional`. */
void load_severity_assign(const struct load_context *context, struct problem *problem);

#endif
