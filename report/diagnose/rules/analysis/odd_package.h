/* Of two packages that do not fit, tells which is the odd one. */
#ifndef REPORT_DIAGNOSE_RULES_ANALYSIS_ODD_PACKAGE_H
#define REPORT_DIAGNOSE_RULES_ANALYSIS_ODD_PACKAGE_H

#include "report/diagnose/rules/analysis/mismatch.h"

/* Of the host's requirers, those that hold it to one release: to `pin`, or to the installed one. */
text_list pinners_of(const struct package *host, const char *pin);

bool host_is_odd(const struct mismatch *mismatch);

/* Where several packages ask in vain for one release of the host, which is no framework, the host
 * is the one cause of all their failures. Gives their names, and their pin to `mismatch`. */
text_list odd_package_dissenters(struct mismatch *mismatch);

/* False for a package that only stands beside a framework, and that is better served by a second
 * CUDA, since no release of it is known to suit the first. */
bool odd_package_is_curable(const struct mismatch *mismatch);

#endif
