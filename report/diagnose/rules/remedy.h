/* What a rule says would cure its finding. fixes/ works out the steps, and leaves out a remedy that
 * it cannot carry out. */
#ifndef REPORT_DIAGNOSE_RULES_REMEDY_H
#define REPORT_DIAGNOSE_RULES_REMEDY_H

#include "report/diagnose/rules/analysis/mismatch.h"
#include "report/diagnose/rules/analysis/replacement.h"
#include "report/steps/change.h"

/* Each comment names the members that the kind reads. */
enum remedy_kind {
    REMEDY_AS_GIVEN, /* `fix` */

    REMEDY_REPLACE,       /* the loader takes the `replacements`, by the narrowest setting */
    REMEDY_REDIRECT,      /* likewise, by redirects */
    REMEDY_LINK,          /* the `replacements` get the names that they lack */
    REMEDY_DROP_FOLDER,   /* `path` comes off the library path */
    REMEDY_PRELOAD,       /* `path` is loaded first, for the `problems`; with a `summary` */
    REMEDY_UNPRELOAD,     /* `path` is no longer */
    REMEDY_RUN_FIX,       /* `run --fix` supplies the `copy` for the `problems`, and any more */
    REMEDY_NEWER_RUNTIME, /* a libstdc++ or the like that has what the `problems` lack */
    REMEDY_LIST_DRIVER,   /* the driver at `path` is put where the `package` looks for it */

    REMEDY_CHANGE,            /* `change`, with a `summary` that has no closing mark */
    REMEDY_INSTALL_LIBRARIES, /* those that the `problems` lack */
    REMEDY_SYSTEM_PACKAGES,   /* likewise, in that `release` if it is given */
    REMEDY_RESTORE_COPY,      /* the package that owns the `copy` is installed again */
    REMEDY_REINSTALL,         /* `package` */
    REMEDY_OTHER_BUILD,       /* of the `package`: made anew, or a newer release */
    REMEDY_ODD_PACKAGE,       /* of the `mismatch`, is replaced */
    REMEDY_BUILD_FOR_MACHINE, /* the build of `package` that suits the driver and the GPU */
    REMEDY_MATCH_DRIVER,      /* the driver and the program's `release` of CUDA are made to fit */
    REMEDY_GPU_CODE,          /* the files in `names` get machine code for the GPU */

    REMEDY_TOOLCHAIN, /* all that the `build` needs */
    REMEDY_XLA_TOOLS, /* ptxas, of `release` or newer, and libdevice */
    REMEDY_CACHES,    /* the faulty `caches` */
    REMEDY_COMPILERS, /* the work of those in `names` is paid for only once */
    REMEDY_FREE_LOCK, /* the one of that `wait` */
    REMEDY_TRIAL,     /* `cudatrace fix` finds the release by trying; with a `summary` */
    REMEDY_RUN_AGAIN, /* under `cudatrace run`; with a `summary` */
};

struct remedy {
    enum remedy_kind kind;
    bool otherwise; /* it is wanted only if the remedy before it gave no fix */
    double saves; /* seconds, as in a fix; for each of its fixes that has no estimate of its own */

    struct fix fix;
    const char *summary, *path, *release;
    text_list names;
    replacement_list replacements;
    problem_selection problems;
    const struct copy *copy;
    const struct package *package;
    struct mismatch mismatch;
    struct change change;
    struct build build;
    verdict_selection caches;
    const struct lock_wait *wait;
};

void finding_wants(struct finding *finding, struct remedy remedy);

/* Remedies that need no working out. */
void finding_advise(struct finding *finding, const char *words);
void finding_advise_otherwise(struct finding *finding, const char *words);
void finding_advise_step(struct finding *finding, const char *summary, struct step step);

/* The remedy that was wanted last should save this many seconds of a start like this one. */
void finding_saves(struct finding *finding, double seconds);

#endif
