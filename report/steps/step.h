/* One step of a fix, as data. render/shell.c writes steps for a shell. */
#ifndef REPORT_STEPS_STEP_H
#define REPORT_STEPS_STEP_H

#include "report/packages/job.h"
#include "report/packages/package.h"

enum step_kind {
    /* By the tool that owns `python`, for the requirements or names in `packages`. */
    STEP_INSTALL,
    STEP_REINSTALL, /* puts their files back as they were */
    STEP_BUILD,     /* compiles them here, against what is installed */
    STEP_UNINSTALL,

    /* Likewise, but these change only a project's files. */
    STEP_DECLARE,   /* puts them into its manifest */
    STEP_REMOVE,    /* takes them out */
    STEP_EXCLUDE,   /* has it do without them, though a package asks for them */
    STEP_ADD_INDEX, /* has it take them from `index` */
    STEP_SETTLE,    /* brings the lock file in line with the manifest; it has no `packages` */

    /* Of the variable `name`. */
    STEP_SET,
    STEP_UNSET,
    STEP_PREPEND,

    STEP_MAKE_FOLDER, /* `path` */
    STEP_LINK,        /* `path`, to `target` */
    STEP_UNLOCK,      /* removes those of the lock files in `words` that nobody holds by then */
    STEP_RUN,
    STEP_RUN_JOB, /* `job` again, behind `words` if there are any */
};

struct step {
    enum step_kind kind;

    const struct python *python; /* NULL where no environment is known */
    text_list packages;
    text_list held;    /* requirements that keep other packages as they are */
    const char *index; /* the address that has them, if the tool's usual one does not */
    bool by_conda;
    bool upgrade;            /* take the newest that is allowed, though one is installed */
    bool editable;           /* the one package is a source tree that stays in use */
    const char *recorded_in; /* the site whose record of the one package has its address */

    /* A tool that has no projects ignores these. */
    section_list sections; /* of the manifest, in which they stand */
    const char *source;    /* what the manifest calls the index that has them */
    bool from_lock;        /* only the lock file knows where they came from */

    const char *name;
    text_list values; /* one, or the folders that go in front */
    const char *old;  /* what they go in front of: "" for nothing, NULL if it is not known */

    const char *path, *target;
    bool replaces; /* the link may be there already */

    text_list words, job;
    setting_list variables; /* for this step alone */
    setting_list same_as;   /* the variables that do for `job` what `words` do */

    int mounts_of;         /* the process in whose container its paths are, or 0 */
    const char *cudatrace; /* where this program is, if that is known */

    bool optional; /* it only spares the next run some work: the cure is whole without it */
    bool needs_root;
    bool
        for_host; /* it concerns the kernel or the driver, and so is pasted outside any container */
    bool by_root; /* whoever pastes it is root already */
    bool in_home; /* a word that starts with ~/ is a path below the user's home */
    bool has_pattern; /* its words are cudatrace's own, and the shell is to expand them */
};
typedef LIST(struct step) step_list;

struct step step_set(const char *name, const char *value); /* NULL unsets */
struct step step_prepend(const char *name, text_list folders, const char *old);

/* `words` are cudatrace's own, joined by spaces. */
struct step step_run(const char *words);
struct step step_run_as_root(const char *words);
struct step step_run_on_host(const char *words); /* as root there */

/* Writes the bytecode of those files and folders, with `python` or else with `exe`. */
struct step step_compile(const struct python *python, const char *exe, int optimize, bool anew,
                         text_list paths);

bool step_is_of_packages(const struct step *step);
bool step_is_of_manifest(const struct step *step);
bool step_is_by_project(const struct step *step); /* the project's tool takes it, and not pip */
bool step_is_of_variable(const struct step *step);

#endif
