/* Cures for compilers' caches. */
#ifndef REPORT_DIAGNOSE_FIXES_CACHES_H
#define REPORT_DIAGNOSE_FIXES_CACHES_H

#include "report/diagnose/rules/base/examination.h"

/* One paste for them all, and then what no variable can do. */
void caches_advise(struct finding *finding, const struct examination *exam,
                   const verdict_selection *faulty);

#endif
