/* A library that is there, but not under the name that is asked for. */
#ifndef REPORT_DIAGNOSE_RULES_ANALYSIS_LINKS_H
#define REPORT_DIAGNOSE_RULES_ANALYSIS_LINKS_H

#include "report/diagnose/rules/analysis/replacement.h"

/* Whether the search went through the copy's folder. */
bool lookup_searches(const struct lookup *lookup, const struct copy *copy);

/* Whether `name` is the copy's own soname, which a link beside it would normally bear. */
bool link_is_lacking(const struct copy *copy, const char *name);

/* Such a copy of the library that the problem lacks, in a folder that was searched; or NULL. */
const struct copy *link_lacking_copy(const struct examination *exam, const struct problem *problem);

/* Whether a library of that name is known in the folder of `path`. */
bool lies_beside(const struct examination *exam, const char *path, const char *name);

#endif
