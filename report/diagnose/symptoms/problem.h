/* The loads that failed, each with the library that is at fault. */
#ifndef REPORT_DIAGNOSE_SYMPTOMS_PROBLEM_H
#define REPORT_DIAGNOSE_SYMPTOMS_PROBLEM_H

#include "report/base/text.h"
#include "report/diagnose/symptoms/cost.h"
#include "report/diagnose/symptoms/tries.h"
#include "report/machine/loads/load_error.h"

enum problem_kind {
    PROBLEM_MISSING, /* the search for `name` gave no usable file */
    PROBLEM_SYMBOL,  /* a symbol or version: see `missing` */
    PROBLEM_STATIC_TLS,
    PROBLEM_EXEC_STACK,
    PROBLEM_DIED, /* the process ended inside the load */
    PROBLEM_OTHER,
};

struct problem {
    enum problem_kind kind;
    const char *name; /* the library at fault, which may be a dependency of the one asked for */
    const char *requester; /* of `name` */
    const struct load *load;
    const struct series *series;   /* of which `load` came closest; NULL if no load failed */
    const struct retrace *retrace; /* NULL without facts */
    const struct lookup *lookup;   /* the search for `name`; NULL without facts */
    struct missing_symbol missing;
    bool culprit_unknown; /* `name` is only what was asked for */

    /* outcome/ fills these in. */
    enum severity severity;
    struct cost cost;
    bool need_guessed; /* only the program's failure suggests that it needed the library */
    bool optional;     /* programs try it and do without: not worth a finding */
};
typedef LIST(struct problem) problem_list;

/* `ending` is the process's own, or its job's where that is not known. */
problem_list problems_find(const struct process *process, const struct ending *ending);

/* Whether the load was of a GPU library, or of a file that links one. */
bool problem_involves_gpu(const struct problem *problem);

#endif
