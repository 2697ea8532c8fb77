/* Finds the package that defines a class or a function which an exception names. */
#ifndef REPORT_PACKAGES_CONFLICTS_DEFINERS_H
#define REPORT_PACKAGES_CONFLICTS_DEFINERS_H

#include "report/packages/conflicts/traceback.h"

struct definer {
    struct party party; /* PARTY_UNKNOWN if none was found */
    const char *file;
};

/* The likeliest one, as seen from that frame. */
struct definer definer_find(const struct traceback *traceback, const struct owned_frame *from,
                            enum definition kind, const char *name);

/* The other package that the class derives from, directly or through its own package's classes. */
struct party definer_base(const struct inquiry *inquiry, struct definer definer, const char *name);

/* The packages that the file imports; with `used_in`, those whose names that text has. */
installed_list packages_imported(const struct inquiry *inquiry, const char *file_text,
                                 const char *used_in);

/* Those that the frame's file imports, and those that its package always needs. Some may be NULL.
 */
installed_list packages_within_reach(const struct traceback *traceback,
                                     const struct owned_frame *frame);

#endif
