/* Finds what lies behind a Python exception: one package against another, or a module that is
 * absent or hidden. A fault in the user's own code is none of those. */
#ifndef REPORT_PACKAGES_CONFLICTS_FIND_H
#define REPORT_PACKAGES_CONFLICTS_FIND_H

#include "report/packages/conflicts/inquiry.h"

/* Its kind is CONFLICT_NONE if there is none. */
struct conflict conflict_find(const struct inquiry *inquiry, const struct statement *statement);

#endif
