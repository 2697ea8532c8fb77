/* The builds in which GPU packages come. This table is kept by hand, and holds what the packages'
 * metadata does not say; published.h has their releases. Lists in a text are joined by spaces. */
#ifndef REPORT_KNOWLEDGE_BUILDS_H
#define REPORT_KNOWLEDGE_BUILDS_H

#include "report/knowledge/published.h"

struct package_build {
    const char *versions;  /* specifiers for the releases that come in it */
    const char *cuda;      /* "12" stands for every release of it */
    const char *cudnn;     /* the major release, if that is the same in all of them */
    const char *sms;       /* the GPUs that it has code for; NULL for those of its CUDA */
    const char *arm_sms;   /* the same on Arm, with "" in place of NULL; NULL if there is none */
    const char *package;   /* with its extras, if that is more than the first of `packages` */
    const char *plugin;    /* the published package that holds the code, if that is another */
    const char *index;     /* NULL for PyPI; {version} stands for the release */
    const char *libraries; /* stems of those that it finds only on the library path */
    int megabytes;         /* with NVIDIA's libraries */
};

struct package_builds {
    const char *packages; /* patterns for those that one build puts in place of another */
    const char *conda;    /* what conda-forge calls a build with CUDA */
    const struct package_build *builds; /* the preferred first; ends with an empty row */
    const char *companions; /* packages that are built for each of its releases and builds */
    const char *preferred;  /* a release that has been tried, and goes before the newest */

    const char *indexes;       /* with a version's local part after it, where that build is */
    bool one_library_per_cuda; /* a build's `cuda` lists the only releases that it works with */

    bool from_source;         /* PyPI has no wheel */
    const char *for_building; /* a variable without which it would download one */
};

/* NULL after the last. */
const struct package_builds *builds_at(size_t index);

/* NULL for a package that the table does not know. */
const struct package_builds *builds_of_package(const char *name);

/* Whether a choice of build can install or replace a package of this name. */
bool builds_name_package(const char *name);

/* What an installer is asked for, without a version: "jax[cuda12]". */
const char *build_requirement(const struct package_builds *builds,
                              const struct package_build *build);

/* Those that come in this build, the newest first. */
published_list build_releases(const struct package_builds *builds,
                              const struct package_build *build);

/* The last release that comes in any known build, or NULL. */
const char *builds_newest(const struct package_builds *builds);

/* Whether it has code that the GPU runs without compiling. False for a GPU that is not known. */
bool build_has_code(const struct package_build *build, bool arm, unsigned sm);

#endif
