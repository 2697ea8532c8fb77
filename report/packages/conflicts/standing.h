/* The state of an environment as a whole: its requirements, and what was installed last. */
#ifndef REPORT_PACKAGES_CONFLICTS_STANDING_H
#define REPORT_PACKAGES_CONFLICTS_STANDING_H

#include "report/packages/conflicts/conflict.h"
#include "report/packages/relations.h"

/* The Python packages that this interpreter can import. */
installed_list standing_packages(const struct package_index *index, const struct python *python);

pin_list standing_unmet(const relation_list *relations, const struct python *python);

/* The pins that are met, on the parties to these conflicts or by them. */
pin_list standing_held(const relation_list *relations, const conflict_list *conflicts);

/* The names of those that the last installation brought, the latest first. */
text_list standing_installed_last(const installed_list *packages);

#endif
