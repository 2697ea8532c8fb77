/* One installed package, read from the disk with all that its metadata says. */
#ifndef REPORT_PACKAGES_INSTALLED_H
#define REPORT_PACKAGES_INSTALLED_H

#include "report/packages/manifest.h"

struct installed {
    struct package package;     /* without its relations to other packages */
    const char *metadata;       /* its dist-info or egg-info, or NULL */
    const char *conda_record;   /* its file in conda-meta, or NULL */
    need_list needs;            /* if conda installed it, conda's, by conda's names */
    const char *pythons;        /* the releases of Python that it requires, or NULL */
    text_list gpu_requirements; /* see `requirements` in struct package */
    text_list folders;          /* those from which it is imported */
    text_list modules;          /* its source files that lie in none of those */
    text_list compiled_stems;   /* where it has no list: its other top modules, without endings */
    text_list projects;         /* an editable install's source trees, which hold more than that */

    listed_file_list compiled;       /* by their full paths; ask installed_compiled() */
    bool listed;                     /* `compiled` is complete */
    listed_file_list shared_sources; /* that another package lists too; an audit finds them */
    size_t number;                   /* its place in the index */
    bool stale; /* another release was installed over it, and left its metadata behind */
};
typedef LIST(struct installed *) installed_list;

/* The Python package that this entry of a site describes, or NULL if it describes none. */
struct installed *installed_read(const char *site, const char *entry);

/* The same for an entry of conda-meta. Adds the Python metadata that it put down to the list. */
struct installed *installed_read_conda(const char *prefix, const char *entry,
                                       text_list *metadata_folders);

/* Its shared libraries and extension modules. Where it lists none, its folders are searched. */
const listed_file_list *installed_compiled(struct installed *installed);

/* The size with which it installed one of them, or 0. */
int64_t installed_size(const struct installed *installed, const struct listed_file *file);

/* Calls `visit` for each source or compiled file in its RECORD, by its path in the site. */
void installed_visit_code(const struct installed *installed, listed_file_visit *visit, void *data);

/* The full path of the first file in its RECORD whose line starts so, or NULL. */
const char *installed_lists(const struct installed *installed, const char *start);

/* Whether it requires that package with no extra. */
bool installed_requires(const struct installed *installed, const char *name);

/* Its package, with the details that are not worth reading for every one. */
struct package installed_package(const struct installed *installed);

#endif
