/* What the manifest of a uv, Poetry or pixi project says of its packages. */
#ifndef REPORT_PACKAGES_PROJECT_H
#define REPORT_PACKAGES_PROJECT_H

#include "report/packages/index.h"

/* Fills in what `python->manifest` says, or else why it cannot be read. */
void project_read(struct python *python, const struct package_index *index);

#endif
