/* Packages and their environments. Saved with the trace: add fields, never rename them. A trace of
 * release 0.1.0 has only frameworks and GPU packages, and their fields up to `requirements`. */
#ifndef REPORT_PACKAGES_PACKAGE_H
#define REPORT_PACKAGES_PACKAGE_H

#include <stdint.h>

#include "report/base/schema.h"
#include "report/knowledge/installers.h"

/* One package's requirement of another, as seen from either end. */
struct dependency {
    const char *name;       /* of the package at the other end */
    const char *version;    /* the installed one of that package, or NULL if it is not installed */
    const char *specifiers; /* what the requirer asks for: "==2.8.0", or NULL for any release */
    /* Set if it applies only with this extra of the requirer, which no installed package asks for.
     * Whether the user did is not on record. */
    const char *extra;
};
typedef LIST(struct dependency) dependency_list;

/* Whose bytes a file holds, as told by its size. */
enum winner { WINNER_UNKNOWN, WINNER_THIS, WINNER_RIVAL };

/* Another package that installs other bytes under the name of one of this one's compiled files,
 * or for `doctor` of any of its modules. */
struct rival {
    const char *name, *version;
    const char *file; /* the largest such file, or the largest that the job loaded */
    int64_t files;    /* how many there are */
    enum winner winner;
};

/* How the installer came by a package. */
enum route { ROUTE_INDEX, ROUTE_ARCHIVE, ROUTE_REPOSITORY, ROUTE_FOLDER, ROUTE_EDITABLE };

struct package {
    const char *name;         /* in lower case, with hyphens; conda's own, as conda spells it */
    const char *version;      /* with its local part: "2.8.0+cu128" */
    const char *site;         /* for a conda package that is no Python package, its prefix */
    const char *installer;    /* "pip", "uv", "conda" */
    const char *cuda, *cudnn; /* what a framework was built for */
    bool cpu_only;            /* a framework whose files show that it has no code for CUDA */
    text_list requirements;   /* a framework's Requires-Dist lines that name GPU packages */

    const char *conda_name, *conda_build; /* if conda installed it: "pytorch", "cuda126_mkl_h1" */
    const char *channel;                  /* conda's, if it is a public one: "pytorch" */
    enum route route;
    const char *source; /* the archive's or repository's name, or the folder; never a whole URL */
    const char *tag;    /* a plain "-linux_" marks a local build, but also PyTorch's own wheels */
    bool requested;     /* its installer noted that the user named it */
    const char *flaw;   /* why some of its facts are missing: "RECORD is no text" */

    /* Markers are applied. Requirements of packages with no compiled file are left out. */
    dependency_list requires;
    dependency_list required_by; /* those without an `extra` first */
    LIST(struct rival) rivals;

    /* Both are relative to `site` where they lie in it. */
    text_list files;      /* its files that the trace names, sorted */
    text_list lost_files; /* a few of the compiled files that it lists and that are not there */
    /* If it holds one binary for the CPU and others for releases of CUDA, those: "11.8", "12". */
    text_list binaries_for;
};
typedef LIST(struct package) package_list;

struct section {
    enum section_kind kind;
    const char *name; /* of the group, the extra or the platform */
};
typedef LIST(struct section) section_list;

/* A project's requirement of a package, in one section of its manifest. */
struct declaration {
    const char *name;
    struct section section;
    text_list extras;
    const char *marker;
    const char *source; /* what Poetry calls the index that it is to come from */
    bool has_index;     /* pixi has the address of that in its place */
    bool pinned;        /* to one release */
    bool installed;
};
typedef LIST(struct declaration) declaration_list;

/* A Python environment that the job used. */
struct python {
    const char *prefix;
    const char *executable;
    const char *manager;  /* the name of a row in knowledge/installers.c */
    const char *tool;     /* its program, if the job's PATH does not lead to that */
    const char *manifest; /* the file of the project that the environment belongs to */
    const char *project;  /* the name of the package that the project itself is */
    const char *flaw;     /* why that file cannot be read */
    declaration_list declarations;
    text_list
        declared;     /* all that a trace of release 0.2.0 has of those: its main section's names */
    bool has_sources; /* the manifest says where some of its packages come from */
    text_list sites;
    package_list packages;
};
typedef LIST(struct python) python_list;

extern const struct schema package_schema, python_schema;

/* Whether `path`, which must be tidy, is among its `files`. */
bool package_has_file(const struct package *package, const char *path);

/* Its requirement of that package, or NULL. */
const struct dependency *package_requirement(const struct package *package, const char *name);

/* Whether it meets a requirement's specifiers. For a package of conda's the numbers are enough: its
 * build may call itself 2.5.1.post108 or 2.5.1a0 where conda's requirements say 2.5.1. */
bool package_meets(const struct package *package, const char *specifiers);

/* "cu128" of "2.8.0+cu128", or NULL. */
const char *package_local_version(const struct package *package);

#endif
