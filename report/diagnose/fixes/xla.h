/* How XLA gets ptxas and libdevice. */
#ifndef REPORT_DIAGNOSE_FIXES_XLA_H
#define REPORT_DIAGNOSE_FIXES_XLA_H

#include "report/diagnose/rules/base/examination.h"

/* `least` is the oldest release of ptxas that serves, or NULL. */
void xla_advise(struct finding *finding, const struct examination *exam, const char *least);

#endif
