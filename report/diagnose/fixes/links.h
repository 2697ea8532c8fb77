/* A library that is there, but not under the name that is asked for. */
#ifndef REPORT_DIAGNOSE_FIXES_LINKS_H
#define REPORT_DIAGNOSE_FIXES_LINKS_H

#include "report/diagnose/rules/analysis/replacement.h"

/* Whether the search went through the copy's folder. */
bool lookup_searches(const struct lookup *lookup, const struct copy *copy);

/* Whether `name` is the copy's own soname, which a link beside it would normally bear. */
bool link_is_lacking(const struct copy *copy, const char *name);

/* Such a copy of the library that the problem lacks, in a folder that was searched; or NULL. */
const struct copy *link_lacking_copy(const struct examination *exam, const struct problem *problem);

/* Advises the links, if the loader would find them all. */
void link_advise(struct finding *finding, const struct examination *exam,
                 const replacement_list *replacements);

#endif
