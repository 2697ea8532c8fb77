/* A candidate cure is a list of moves, each of which changes one thing. */
#ifndef REPORT_TRIAL_SEARCH_MOVES_H
#define REPORT_TRIAL_SEARCH_MOVES_H

#include "report/trial/search/fault.h"

struct move {
    const char *name;          /* of the package that it installs, or NULL */
    const char *specifiers;    /* with any extras before them: "==0.9.0", "[cuda]>=2", "" */
    step_list steps;           /* where it is more than that, as a rule's fix may be */
    const struct fault *fault; /* that it is meant to cure */
};
typedef LIST(struct move) move_list;

struct move move_to(const char *name, const char *version);

/* The release that it names, if it names just one; else NULL. */
const char *move_version(const struct move *move);

/* A new list, in which a later move of a package takes the place of an earlier one. */
move_list moves_join(const move_list *earlier, const move_list *later);
move_list moves_without(const move_list *moves, size_t index);

const struct move *moves_find(const move_list *moves, const char *name);

/* Whether any of them installs or removes that package. */
bool moves_touch(const move_list *moves, const char *name);

/* Equal for two lists that do the same. */
const char *moves_key(const move_list *moves);

#endif
