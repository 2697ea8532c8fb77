/* How the packages of an index stand to each other: who requires whom, and who overwrote whom. */
#ifndef REPORT_PACKAGES_RELATIONS_H
#define REPORT_PACKAGES_RELATIONS_H

#include "report/packages/index.h"

struct relation {
    struct installed *requirer;
    struct installed *required; /* NULL if it is not installed */
    const struct need *need;
    bool firm; /* it needs no extra, or one that an installed package asks for */
};
typedef LIST(struct relation) relation_list;

/* Of every package that Python can import, those of one requirer together. */
relation_list relations_find(const struct package_index *index);

/* A project's own tests and tools ask for what its users never need. `extra` may be NULL. */
bool extra_is_for_developers(const char *extra);

/* Sets the package's `requires` and `required_by`. */
void relations_describe(const relation_list *relations, const struct installed *installed,
                        struct package *package);

/* Sets its `rivals`, after its `files`, and gives those rivals. */
installed_list relations_describe_rivals(const struct package_index *index,
                                         const struct installed *installed,
                                         struct package *package);

#endif
