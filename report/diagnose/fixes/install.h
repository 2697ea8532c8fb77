/* Fixes that install something, in the words of the job's own package manager. */
#ifndef REPORT_DIAGNOSE_FIXES_INSTALL_H
#define REPORT_DIAGNOSE_FIXES_INSTALL_H

#include "report/diagnose/fixes/change.h"

/* How to get the libraries that these problems lack, in a release that suits the framework, the
 * driver and the GPU together. Where none does, it says what else has to change. */
void install_advise(struct finding *finding, const struct examination *exam,
                    const problem_selection *problems);

/* Installs the package that owns the copy again. False, adding nothing, if none does. */
bool install_again(struct finding *finding, const struct examination *exam,
                   const struct copy *copy);

/* A newer framework, for a GPU that its CUDA does not know. */
void install_newer_framework(struct finding *finding, const struct examination *exam,
                             const struct package *framework, const char *least_cuda);

/* A release of libstdc++, or the like, that has the symbol version which the problem lacks. */
void install_newer_runtime(struct finding *finding, const struct examination *exam,
                           const struct problem *problem);

#endif
