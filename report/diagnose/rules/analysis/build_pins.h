/* What a choice of build means for the other packages of its environment. */
#ifndef REPORT_DIAGNOSE_RULES_ANALYSIS_BUILD_PINS_H
#define REPORT_DIAGNOSE_RULES_ANALYSIS_BUILD_PINS_H

#include "report/diagnose/rules/base/examination.h"
#include "report/knowledge/builds.h"

struct build_choice {
    const struct package *package; /* the installed one */
    const struct package_builds *builds;
    const struct package_build *build; /* NULL if none suits */
    const struct published *release;
};

/* The name under which it is installed: "jax" for "jax[cuda12]". */
const char *build_choice_name(const struct build_choice *choice);

/* The index that has it, or NULL for PyPI. */
const char *build_choice_index(const struct build_choice *choice);

/* Whether a package is released in step with the framework, whose indexes then carry it. */
bool builds_is_companion(const struct package *framework, const char *name);

/* The release of a companion that goes with that release of the framework, or NULL if none is
 * known. It is the installed one where that does. `python` may be NULL. */
const char *build_companion(const struct package *framework, const char *version, const char *name,
                            const char *python);

/* A pin that holds now and that the choice would break, or NULL:
 * "flax 0.12.7 asks for jax>=0.8.1". */
const char *build_broken_pin(const struct examination *exam, const struct build_choice *choice);

/* Likewise for a pin on one of NVIDIA's wheels, which the choice would replace or write over. */
const char *build_broken_wheel(const struct examination *exam, const struct build_choice *choice);

/* The frameworks that stay, and that pin NVIDIA's wheels. */
text_list build_wheel_holders(const struct examination *exam, const struct build_choice *choice);

/* The release of Python that the package was installed for, or NULL. */
const char *build_python(const struct package *package);

bool build_is_for_arm(const struct package *package);

#endif
