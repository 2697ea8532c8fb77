/* A log may be a stranger's text, and anybody may publish a package under any name. */
#ifndef REPORT_DIAGNOSE_FIXES_VOUCHED_H
#define REPORT_DIAGNOSE_FIXES_VOUCHED_H

#include "report/diagnose/rules/base/finding.h"

/* Of a finding that rests on a log alone, takes the steps out of each fix that would touch a path,
 * or a package that no table knows. */
void fixes_keep_vouched(struct finding *finding);

#endif
