/* The loads of a process that succeeded, which can make up for one that failed. */
#ifndef REPORT_DIAGNOSE_SYMPTOMS_SUCCESSES_H
#define REPORT_DIAGNOSE_SYMPTOMS_SUCCESSES_H

#include "report/base/map.h"
#include "report/diagnose/symptoms/tries.h"

struct success {
    const struct load *load;
    int64_t start; /* on the clock of the process in question */
};
typedef LIST(struct success) success_list;

struct successes {
    const struct process *process;
    struct map by_stem;
    struct map variants; /* the last load that succeeded, by try_family() */
};

/* With those of the images that it was forked from, and that it became. */
struct successes successes_find(const struct process *process);

/* The loads of any release of that library. */
success_list successes_of(const struct successes *all, const char *name);

/* Whether the program got this very library after all: by another spelling, from another place or
 * on a second try. */
bool load_succeeded_later(const struct successes *all, const struct load *failed,
                          const struct ending *ending);

#endif
