/* Every package in the sites and conda prefixes that a survey meets, and whose each file is. It
 * reads the disk, so it is for gathering facts and not for rules. A zeroed index is empty. */
#ifndef REPORT_PACKAGES_INDEX_H
#define REPORT_PACKAGES_INDEX_H

#include "report/base/map.h"
#include "report/packages/installed.h"

struct claim {
    struct installed *owner;
    const struct listed_file *file;
};
typedef LIST(struct claim) claim_list;

struct package_index {
    installed_list packages;

    /* Private. */
    struct map roots, searched, claims, folders, by_metadata, by_name, by_conda_name;
    LIST(text_list) search_orders;
};

/* Reads a site, or a folder that `pip install --target` filled, and the conda prefix around it.
 * Each is read once. The path must have its links resolved. */
void index_add_site(struct package_index *index, const char *site);
void index_add_conda(struct package_index *index, const char *prefix);

/* Says that one Python imports from these sites, in this order. */
void index_add_search_order(struct package_index *index, const text_list *sites);

/* The package that a file belongs to, or NULL. Reads the site or prefix around it if need be. */
struct installed *index_owner(struct package_index *index, const char *path);

/* The package in that site whose list of files has a line that starts so, and the file; or NULL. */
struct installed *index_lister(const struct package_index *index, const char *site,
                               const char *start, const char **file);

/* Another release of the package that was installed into the same folder, or NULL. */
struct installed *index_twin(const struct package_index *index, const struct installed *installed);

/* The packages that list this compiled file. */
claim_list index_claims(const struct package_index *index, const char *path);

/* Counts a source file as claimed too. They are too many to keep unless two packages list one. */
void index_add_source_claim(struct package_index *index, struct claim claim);

/* Those of its top folders and modules that another package has too. */
text_list index_shared_tops(const struct package_index *index, const struct installed *installed);

/* The files of any release of the library `name` that the owner of `needer`, or a package that it
 * requires, lists. They need not exist. */
text_list index_files_for(struct package_index *index, const char *needer, const char *name);

/* Which of the claims the file's present size bears out, or NULL if not just one. */
const struct claim *claims_winner(const claim_list *claims);

/* The package of that name in a site that has been read, or NULL. */
struct installed *index_find(const struct package_index *index, const char *site, const char *name);

/* The package that `requirer` gets when it asks for `name`, or NULL. */
struct installed *index_resolve(const struct package_index *index, const struct installed *requirer,
                                const char *name);

/* Whether the folder is the source tree of an editable install. */
bool index_is_project(const struct package_index *index, const char *folder);

/* False for a package that another of its name hides from Python. */
bool index_is_visible(const struct package_index *index, const struct installed *installed);

#endif
