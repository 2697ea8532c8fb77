/* Works out the fixes of a finding from its rule's remedies. */
#ifndef REPORT_DIAGNOSE_FIXES_FIXES_H
#define REPORT_DIAGNOSE_FIXES_FIXES_H

#include "report/diagnose/rules/base/finding.h"

void fixes_make(struct finding *finding);

#endif
