/* Tells when one package was built for another than the one beside it: from its pins, the names of
 * the libraries that it needs, and its symbols. */
#ifndef REPORT_DIAGNOSE_RULES_ANALYSIS_MISMATCH_H
#define REPORT_DIAGNOSE_RULES_ANALYSIS_MISMATCH_H

#include "report/diagnose/rules/base/examination.h"

/* What the package was built for, that its host is not. */
enum mismatch_kind {
    MISMATCH_NONE,
    MISMATCH_RELEASE,
    MISMATCH_ABI,        /* of C++ */
    MISMATCH_CUDA,       /* a major release of it */
    MISMATCH_NEWER_CUDA, /* a later minor release */
    MISMATCH_CUDNN,
    MISMATCH_GPU, /* the host has no GPU code at all */
    MISMATCH_FOR_AMD,
    MISMATCH_FOR_NVIDIA,
    MISMATCH_PYTHON,
};

struct mismatch {
    enum mismatch_kind kind;
    const struct package *package;
    const struct package *host; /* NULL where the other side is the machine, or no package's file */
    const char *wanted;         /* the release of the host, CUDA or cuDNN, or specifiers; or NULL */
    const char *pin;            /* its specifiers for the host, if the installed one fails them */
    bool only_beside;           /* it neither links nor requires the host */
};

/* The package whose file had the problem, unless that is just one of NVIDIA's libraries. */
const struct package *mismatch_suspect(const struct examination *exam,
                                       const struct problem *problem);

/* Whether that is why a load failed. */
struct mismatch mismatch_of_problem(const struct examination *exam, const struct problem *problem);

/* Whether a package says that it is for another release or CUDA of a framework than it has. */
struct mismatch mismatch_declared(const struct facts *facts, const struct package *package);

bool package_is_for_amd(const struct package *package);

#endif
