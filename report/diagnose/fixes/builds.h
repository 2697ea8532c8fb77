/* Chooses, of a package's releases and builds, the one that suits what is to stay. */
#ifndef REPORT_DIAGNOSE_FIXES_BUILDS_H
#define REPORT_DIAGNOSE_FIXES_BUILDS_H

#include "report/diagnose/fixes/change.h"

/* Advises the build of a framework, or of another package with known builds, that suits both the
 * driver and the GPU, with the packages that are released in step with it. Where none suits both,
 * it says so and names the driver that would do. False, adding nothing, if no builds are known. */
bool builds_advise_for_machine(struct finding *finding, const struct examination *exam,
                               const struct package *package);

/* Advises the release of `odd` that was built for the installed `framework` (its release, CUDA and
 * cuDNN), which is held. For a package that no table knows, the installer's resolver chooses.
 * False, adding nothing, if it is known that there is no such release. */
bool builds_advise_for_framework(struct finding *finding, const struct examination *exam,
                                 const struct package *odd, const struct package *framework);

/* Advises compiling it again, against `framework` if that is not NULL. False, adding nothing, for a
 * package that came as a wheel from an index. */
bool builds_advise_rebuild(struct finding *finding, const struct examination *exam,
                           const struct package *odd, const struct package *framework);

#endif
