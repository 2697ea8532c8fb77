/* What is at hand when an exception is looked into, and whose its frames and modules are. */
#ifndef REPORT_PACKAGES_CONFLICTS_INQUIRY_H
#define REPORT_PACKAGES_CONFLICTS_INQUIRY_H

#include "report/packages/conflicts/conflict.h"
#include "report/packages/index.h"
#include "report/packages/job.h"

/* An environment variable of the job's. */
struct assignment {
    const char *name, *value; /* the value is NULL if a script computes it */
    const char *file;         /* the script that sets it, or NULL */
    int64_t line;
    bool in_command; /* the job's command sets it, in a place that is not known */
    bool certain; /* otherwise it is only known to be set for the command that makes the report */
};
typedef LIST(struct assignment) assignment_list;

/* A zeroed one goes by the exception's text alone, and never touches the disk. */
struct inquiry {
    struct package_index *index;
    const struct python *python;
    const struct job *job;
    const struct conflict_facts *known; /* its unmet requirements and its changes */
    text_list loaded;                   /* the process's compiled files, in their order */
    text_list argv;
    assignment_list variables;

    text_list first_folders; /* searched before the standard library */
    const char *library;     /* the standard library's folder, or NULL */
};

/* Fills in the last two fields, for the exception with those frames. */
void inquiry_find_folders(struct inquiry *inquiry, const frame_list *frames);

struct party party_of_file(const struct inquiry *inquiry, const char *path);
struct party party_of_python(const char *path); /* any below its lib folder, or NULL */
struct party party_of_installed(struct installed *installed);

/* The package that Python gets under that name, or NULL. */
struct installed *inquiry_package(const struct inquiry *inquiry, const char *name);

/* Where Python gets to in its search for a module. */
struct module_place {
    const char *file; /* of the module, or else of its nearest parent; NULL if they have none */
    bool found;       /* the module itself is there, if only as a folder */
};
struct module_place module_find(const struct inquiry *inquiry, const char *module);

/* The file that makes `name` a module in that folder, or NULL. */
const char *module_file_in(const char *folder, const char *name);

struct party party_of_module(const struct inquiry *inquiry, const char *module);

/* "torch" of "torch.nn" */
const char *module_top(const char *module);

/* Whether a requirement between the two is not met, or either has changed since a good run. */
bool parties_are_in_doubt(const struct inquiry *inquiry, const struct party *one,
                          const struct party *other);

#endif
