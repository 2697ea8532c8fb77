#ifndef REPORT_DIAGNOSE_FIXES_TOOLCHAIN_H
#define REPORT_DIAGNOSE_FIXES_TOOLCHAIN_H

#include "report/diagnose/rules/base/examination.h"

/* One command that meets all the needs of a build: with what the machine has where that serves,
 * and by installing the rest. */
void toolchain_advise(struct finding *finding, const struct examination *exam,
                      const struct build *build);

#endif
