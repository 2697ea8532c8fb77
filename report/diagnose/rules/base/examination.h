/* What the rules are given: one cohort of processes, and what is known about it. */
#ifndef REPORT_DIAGNOSE_RULES_BASE_EXAMINATION_H
#define REPORT_DIAGNOSE_RULES_BASE_EXAMINATION_H

#include "report/diagnose/outcome/waits.h"
#include "report/diagnose/rules/base/finding.h"
#include "report/diagnose/rules/caches/outlook.h"
#include "report/diagnose/rules/caches/verdict.h"
#include "report/diagnose/symptoms/problem.h"
#include "report/gather/cohort.h"
#include "report/jit/profile.h"

/* A GPU library that the process holds. */
struct held {
    const char *name;
    const struct load *load;
    const struct copy *copy;     /* NULL without facts */
    const struct lookup *lookup; /* likewise */
    /* What its requester will miss in it, if a rival has that. */
    const struct missing_symbol *missing;
};

struct driver {
    const struct held *held; /* NULL if the process loaded none */
    const struct copy *copy; /* the one it loaded, or else the one that it would */
    const char *version;     /* "535.104.05" */
    const char *cuda;        /* the toolkit that it came with */
    bool started;            /* a cuInit succeeded */
    int error;               /* of the first attempt to start it, unless one succeeded */
    const char *refuser;     /* the function that gave it */
    bool error_in_probe;     /* only a library's own probe met that error */
};

struct examination {
    const struct trace *trace;
    const cohort_list *cohorts;
    const struct cohort *cohort;
    const struct process *process;
    const struct facts *facts; /* never NULL, but empty where process->facts is */
    const struct job_outcome *outcome;
    struct fate fate;
    struct ending ending; /* the process's own, or else its job's */
    bool predicted;       /* the trace was not recorded but predicted */

    const struct jit_time *jit;        /* of the whole job */
    const struct profile *profile;     /* likewise; NULL where nothing was sampled */
    const struct cache_outlook *cache; /* NULL where the cache played no part */

    cache_verdict_list caches; /* of the other compilers */
    lock_wait_list waits;
    symptom_list symptoms;
    problem_list problems;
    LIST(struct held) held;
    struct driver driver;
    const struct gpu *gpu;           /* process_gpu(), or NULL if none is known */
    const struct package *framework; /* the first whose files it loaded, or NULL */

    /* Only precedence.c writes these. */
    finding_list findings;
    struct explained explained; /* by those findings together */
};
typedef LIST(struct examination) examination_list;

/* Errors 35 and 36, which driver-too-old explains. */
bool result_blames_old_driver(int result);

struct examination examination_start(const struct trace *trace, const struct job_outcome *outcome,
                                     const struct cohort *cohort);

/* Whether it matters, and no earlier rule explains it. */
bool exam_is_open(const struct examination *exam, const struct problem *problem);

/* The problems of this kind that still want an explanation. */
problem_selection exam_open_problems(const struct examination *exam, enum problem_kind kind);

/* A finding that explains these problems, and is as severe as the worst of them. */
struct finding *findings_explain(finding_list *findings, const struct examination *exam,
                                 const problem_selection *problems, const char *format, ...)
    PRINTF(4);
#define JUST(one) (&(problem_selection){(const struct problem *[]){one}, 1, 1})

/* The place that a loaded file came from, or NULL where the model would not have taken it. */
const struct place *load_source(const struct load *load, const struct lookup *lookup);

/* The framework that a problem arose in, or NULL. */
const struct package *exam_framework(const struct examination *exam, const struct problem *problem);

/* Whether the machine shows any sign of an NVIDIA GPU, or a process on it has started the driver.
 */
bool exam_shows_gpu(const struct examination *exam);

/* What LD_LIBRARY_PATH was outside the job, if the job changed it on the way; else NULL. */
const char *exam_overridden_path(const struct examination *exam);

/* A finding about the whole job is made once, in the cohort of the process that it rests on. */
bool exam_holds(const struct examination *exam, const struct process *process);

/* Whether any process of the job did more with a GPU than count it. */
bool exam_job_used_gpu(const struct examination *exam);

/* Whether the machine is known to have no NVIDIA GPU. */
bool exam_has_no_gpu(const struct examination *exam);

#endif
