/* Words for a wait, which the report and the live notice share. */
#ifndef REPORT_DIAGNOSE_RULES_WORDING_LOCKS_H
#define REPORT_DIAGNOSE_RULES_WORDING_LOCKS_H

#include "report/diagnose/outcome/waits.h"

/* "a lock that a killed build left behind", "a lock that process 4711 holds" */
const char *wording_lock(const struct watched_lock *lock);

/* "nobody", "process 4711 (python3), which is working", "unknown: ..." */
const char *wording_holder(const struct watched_lock *lock);

#endif
