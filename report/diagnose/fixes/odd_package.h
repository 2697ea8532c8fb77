/* Of two packages that do not fit, replaces the odd one. */
#ifndef REPORT_DIAGNOSE_FIXES_ODD_PACKAGE_H
#define REPORT_DIAGNOSE_FIXES_ODD_PACKAGE_H

#include "report/diagnose/rules/analysis/odd_package.h"

void odd_package_advise(struct finding *finding, const struct examination *exam,
                        const struct mismatch *mismatch);

/* Puts its files back as they were. */
void odd_package_advise_again(struct finding *finding, const struct examination *exam,
                              const struct package *package);

/* Another build of it: made anew if it was made here, and otherwise a newer release. */
void odd_package_advise_afresh(struct finding *finding, const struct examination *exam,
                               const struct package *package);

#endif
