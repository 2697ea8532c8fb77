/* Libraries that wheels expect the system to have, and the packages that hold them. */
#ifndef REPORT_KNOWLEDGE_SYSTEM_LIBRARIES_H
#define REPORT_KNOWLEDGE_SYSTEM_LIBRARIES_H

#include "report/base/list.h"

enum distribution {
    DISTRIBUTION_DEBIAN,
    DISTRIBUTION_FEDORA,
    DISTRIBUTION_SUSE,
    DISTRIBUTION_ARCH,
    DISTRIBUTION_COUNT
};

/* NULL where a distribution has none of its own. */
typedef const char *distribution_packages[DISTRIBUTION_COUNT];

struct system_library {
    const char *product;
    const char *names; /* patterns for its sonames, joined by spaces */
    const char *words; /* by which a plugin's name says that it is for this product */
    distribution_packages packages;
    const char *conda;
};

const struct system_library *system_library_find(const char *name);

/* The product's release that has this soname (7 for libavutil.so.59), or 0 if that does not tell.
 */
int system_library_release(const char *name);

/* `ids` are ID and ID_LIKE of os-release. DISTRIBUTION_COUNT if none is known. */
enum distribution distribution_find(const text_list *ids);

/* What root runs to install the packages without a question. Words are joined by spaces. */
text_list distribution_install_commands(enum distribution distribution, const char *packages);

#endif
