/* How to pay for a compiler's work only once. */
#ifndef REPORT_DIAGNOSE_FIXES_COMPILERS_H
#define REPORT_DIAGNOSE_FIXES_COMPILERS_H

#include "report/diagnose/rules/base/examination.h"

/* The cures of their caches, and the advice that is their own. */
void compilers_advise(struct finding *finding, const struct examination *exam,
                      const text_list *names);

#endif
