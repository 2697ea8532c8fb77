/* Chooses, from the copies on the machine, those that could serve in place of what failed. */
#ifndef REPORT_DIAGNOSE_RULES_ANALYSIS_REPLACEMENT_H
#define REPORT_DIAGNOSE_RULES_ANALYSIS_REPLACEMENT_H

#include "report/diagnose/rules/base/examination.h"
#include "report/knowledge/releases.h"

struct replacement {
    const char *name; /* as it is asked for */
    const struct copy *copy;
    const struct lookup *lookup; /* its search, where there was one */
};
typedef LIST(struct replacement) replacement_list;

/* The toolkits that would satisfy a problem, going by all that its requester needs. */
struct release_range replacement_wanted_release(const struct examination *exam,
                                                const struct problem *problem);

/* Whether the copy is sound, and the library and release that the problem asks for. */
bool replacement_suits(const struct examination *exam, const struct problem *problem,
                       const struct copy *copy);

/* The copy that `run --fix` would also rank first. NULL if none suits. */
const struct copy *replacement_best(const struct examination *exam, const struct problem *problem);

/* The sound copy of this name in the same installation, or NULL. */
const struct copy *replacement_sibling(const struct examination *exam, const struct copy *of,
                                       const char *name);

bool replacement_has(const replacement_list *replacements, const char *name);
void replacement_add(replacement_list *replacements, const char *name, const struct copy *copy,
                     const struct lookup *lookup);

/* Adds what the replacements themselves need, and the libraries of their sets that the process took
 * from elsewhere: repairing only the failures would leave a mixed stack. The finding then explains
 * those too. */
void replacement_complete(struct finding *finding, const struct examination *exam,
                          replacement_list *replacements);

#endif
