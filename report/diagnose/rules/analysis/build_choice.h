/* Chooses one release and build of a package from knowledge/builds.c and published.c. */
#ifndef REPORT_DIAGNOSE_RULES_ANALYSIS_BUILD_CHOICE_H
#define REPORT_DIAGNOSE_RULES_ANALYSIS_BUILD_CHOICE_H

#include "report/diagnose/rules/analysis/build_pins.h"

/* What a build has to suit. Whatever is left out does not count. */
struct demands {
    const struct driver *driver;
    const struct gpu *gpu;
    const char *newest_cuda;
    const char *python;              /* "3.11" */
    const struct package *framework; /* whose CUDA and cuDNN it is to share */
    bool same_release;               /* as the installed one */
    const struct examination *pins;  /* whose environment's pins it is to keep, if any build does */
};

/* The installed release if it can be had, and else the newest that can. There is no choice for a
 * package that is newer than the tables, since each would take it back. */
struct build_choice build_choose(const struct package *package, const struct demands *demands);

bool build_is_newer_than_tables(const struct package *package);

bool build_keeps_release(const struct build_choice *choice);

/* Whether the choice is the very build that is installed. */
bool build_is_installed(const struct build_choice *choice);

/* The index that this build of a framework came from, or NULL for PyPI. */
const char *build_index(const struct package *framework);

#endif
