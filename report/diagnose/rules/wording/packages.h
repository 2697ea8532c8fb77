/* Evidence that the rules about packages share. */
#ifndef REPORT_DIAGNOSE_RULES_WORDING_PACKAGES_H
#define REPORT_DIAGNOSE_RULES_WORDING_PACKAGES_H

#include "report/diagnose/rules/base/examination.h"

/* "PyTorch", or the package's own name. */
const char *wording_package_name(const struct package *package);

/* The file that failed, what it lacks, and what comes closest to that. */
void finding_say_failure(struct finding *finding, const struct examination *exam,
                         const struct problem *problem);

/* Who brought the package in, if the user did not. */
void finding_say_requirers(struct finding *finding, const struct package *package);

/* A package may hide that its file did not load. If the program then fails in that package, with no
 * other load to blame, that is taken for the reason. */
void finding_weigh_swallowed(struct finding *finding, const struct examination *exam,
                             const struct package *package);

#endif
