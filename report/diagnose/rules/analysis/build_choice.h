/* Chooses one release and build of a package from knowledge/builds.c. */
#ifndef REPORT_DIAGNOSE_RULES_ANALYSIS_BUILD_CHOICE_H
#define REPORT_DIAGNOSE_RULES_ANALYSIS_BUILD_CHOICE_H

#include "report/diagnose/rules/base/examination.h"
#include "report/knowledge/builds.h"

/* What a build has to suit. Whatever is left out does not count. */
struct demands {
    const struct driver *driver;
    const struct gpu *gpu;
    const char *newest_cuda;
    const char *python;              /* "3.11" */
    const struct package *framework; /* whose CUDA and cuDNN it is to share */
};

struct build_choice {
    const struct package *package; /* the installed one */
    const struct package_builds *builds;
    const struct package_build *build; /* NULL if none suits */
    const char *version;
    const struct package_release *release; /* or NULL */
};

/* The installed release if it can be had, and else one that other packages' pins allow. */
struct build_choice build_choose(const struct package *package, const struct demands *demands);

/* The index that has it, or NULL for PyPI. */
const char *build_choice_index(const struct build_choice *choice);

/* Whether a package is released in step with the framework, whose indexes then carry it. */
bool builds_is_companion(const struct package *framework, const char *name);

/* The release of Python that the package was installed for, or NULL. */
const char *build_python(const struct package *package);

/* The index that this build of a framework came from, or NULL for PyPI. */
const char *build_index(const struct package *framework);

#endif
