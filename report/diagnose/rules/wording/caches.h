/* Words for the caches of compilers other than the driver's. */
#ifndef REPORT_DIAGNOSE_RULES_WORDING_CACHES_H
#define REPORT_DIAGNOSE_RULES_WORDING_CACHES_H

#include "report/diagnose/rules/caches/verdict.h"

/* What follows "its cache": "is off", "cannot be written". NULL for a sound one. */
const char *wording_cache_fault(const struct cache_verdict *verdict);

/* A row with the compiler, the place, and what that means for the next run. */
const char *wording_cache_row(const struct cache_verdict *verdict);

#endif
