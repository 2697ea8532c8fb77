/* Fixes that concern NVIDIA's driver. */
#ifndef REPORT_DIAGNOSE_FIXES_DRIVER_H
#define REPORT_DIAGNOSE_FIXES_DRIVER_H

#include "report/diagnose/rules/base/examination.h"

/* For a program whose `release` of CUDA, which may be NULL, is too new for the driver. */
void driver_advise_match(struct finding *finding, const struct examination *exam,
                         const char *release);

/* Puts the file `driver` where a package looks that does not ask the loader. */
void driver_advise_listing(struct finding *finding, const struct examination *exam,
                           const struct package *package, const char *driver);

#endif
