/* Each of these looks for one family of conflicts, and gives CONFLICT_NONE if it is not that. The
 * user in what they give may still be the user's own code: find.c judges that. */
#ifndef REPORT_PACKAGES_CONFLICTS_KINDS_H
#define REPORT_PACKAGES_CONFLICTS_KINDS_H

#include "report/packages/conflicts/traceback.h"

typedef struct conflict conflict_search(const struct traceback *traceback);

conflict_search conflict_of_shadow;         /* shadows.c */
conflict_search conflict_of_damage;         /* damage.c */
conflict_search conflict_of_module;         /* modules.c */
conflict_search conflict_of_name;           /* modules.c */
conflict_search conflict_of_attribute;      /* classes.c */
conflict_search conflict_of_abstract;       /* classes.c */
conflict_search conflict_of_call;           /* calls.c */
conflict_search conflict_of_build;          /* builds.c */
conflict_search conflict_of_refusal;        /* refusals.c */
conflict_search conflict_of_library_search; /* libraries.c */
conflict_search conflict_of_crossing;       /* crossings.c */

#endif
