/* Of two packages that do not fit, chooses the one to replace. */
#ifndef REPORT_DIAGNOSE_FIXES_ODD_PACKAGE_H
#define REPORT_DIAGNOSE_FIXES_ODD_PACKAGE_H

#include "report/diagnose/rules/analysis/mismatch.h"

void odd_package_advise(struct finding *finding, const struct examination *exam,
                        const struct mismatch *mismatch);

/* Where several packages ask in vain for one release of the host, which is no framework, the host
 * is the one cause of all their failures. Gives their names, and their pin to `mismatch`. */
text_list odd_package_dissenters(struct mismatch *mismatch);

/* False for a package that only stands beside a framework, and that is better served by a second
 * CUDA, since no release of it is known to suit the first. */
bool odd_package_is_curable(const struct examination *exam, const struct mismatch *mismatch);

/* Puts its files back as they were. */
void odd_package_advise_again(struct finding *finding, const struct examination *exam,
                              const struct package *package);

/* Another build of it: made anew if it was made here, and otherwise a newer release. */
void odd_package_advise_afresh(struct finding *finding, const struct examination *exam,
                               const struct package *package);

#endif
