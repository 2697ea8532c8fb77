/* A run reduced to what two runs can be compared by: no pids, times, hosts or home folders. */
#ifndef REPORT_DIFF_TRAITS_H
#define REPORT_DIFF_TRAITS_H

#include "report/base/map.h"
#include "report/diagnose/diagnosis.h"

enum aspect {
    ASPECT_RUN,
    ASPECT_FINDING,
    ASPECT_MACHINE,
    ASPECT_FRAMEWORK,
    ASPECT_PACKAGE,
    ASPECT_LIBRARY,
    ASPECT_OTHER_LIBRARY,
    ASPECT_ARGUMENT,
    ASPECT_VARIABLE,
    ASPECT_JIT,
    ASPECT_PROFILE,
};

struct trait_value {
    const char *name;    /* of the trait, as this run spells it */
    const char *value;   /* what is compared */
    const char *version; /* compared too, where both runs know it */
    const char *shown;
};

/* The processes of one run can differ, so a trait has a set of values. */
struct trait {
    enum aspect aspect;
    const char *key;
    LIST(struct trait_value) values;
};

struct trait_set {
    LIST(struct trait *) traits;
    struct map by_key;
    const text_list *homes;
};

/* `homes` are the home folders of both runs, the longest first. */
struct trait_set trait_set_take(const struct diagnosis *diagnosis, const text_list *homes);

void trait_add(struct trait_set *set, enum aspect aspect, const char *key,
               struct trait_value value);

/* With ~ for each of the set's `homes`, and without what leads to site-packages. */
const char *trait_place(const struct trait_set *set, const char *path);

/* The set's own trait for this one of another, or NULL. */
const struct trait *trait_set_find(const struct trait_set *set, const struct trait *trait);

#endif
