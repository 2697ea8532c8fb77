/* The releases that the user's own indexes and channels offer. */
#ifndef REPORT_TRIAL_PACKAGES_CATALOGUE_H
#define REPORT_TRIAL_PACKAGES_CATALOGUE_H

#include "report/base/map.h"
#include "report/packages/package.h"
#include "report/trial/system/workspace.h"

struct offering {
    const char *version;
    int64_t time;      /* of its upload, since 1970; 0 if the index does not say */
    int64_t bytes;     /* likewise */
    const char *wheel; /* its address, which may hold a password; or NULL */
};
typedef LIST(struct offering) offer_list;

/* Start with the first three, and the rest zeroed. */
struct catalogue {
    struct workspace *workspace;
    const struct python *python;
    bool builds; /* releases that come only as source count too */

    const char *error; /* the first that an index gave */
    bool offline;      /* an index could not be reached */
    struct map by_name;
    struct map unbuilt; /* by name, an offer_list of what was left out for being source */
};

/* The final releases that suit this Python, the oldest first. */
const offer_list *catalogue_offers(struct catalogue *catalogue, const struct package *package);

/* A release between those two that was left out because it comes only as source, or NULL. */
const char *catalogue_unbuilt_between(const struct catalogue *catalogue, const char *name,
                                      const char *one, const char *other);

/* That release, or else the last one before it; or NULL. */
const struct offering *offer_near(const offer_list *offers, const char *version);

/* From the one release to the other, up or down, with both ends; none if they are the same. */
offer_list offers_between(const offer_list *offers, const char *from, const char *to);

/* The highest that had been uploaded by then, or NULL. */
const struct offering *offer_on_day(const offer_list *offers, int64_t time);

/* Of wheels that run from a release that fails to one that works, the first that is like the last
 * in whether those files mention the name, or with "" whether they exist. 0 if that tells nothing.
 */
size_t catalogue_first_change(struct catalogue *catalogue, const text_list *wheels,
                              const text_list *files, const char *name);

#endif
