/* All that a search works with. */
#ifndef REPORT_TRIAL_SEARCH_BENCH_H
#define REPORT_TRIAL_SEARCH_BENCH_H

#include "report/trial/packages/catalogue.h"
#include "report/trial/packages/stock.h"
#include "report/trial/sandbox/sandbox.h"

struct search_limits {
    size_t trials;
    double run_seconds; /* of one run of the job */
    double seconds;     /* of the whole search */
    int64_t bytes;      /* to download */
    bool builds;        /* source packages may be built */
};

/* It points into itself, so it must stay where it is once it is open. */
struct bench {
    text_list command;
    struct search_limits limits;
    const char *library; /* the one to preload */

    struct workspace workspace;
    struct original original;
    struct sandbox sandbox;
    struct catalogue catalogue;
    const struct stock *stock; /* the original's */

    double started;
    double others_seconds; /* spent waiting for the job and the installer */
    int64_t bytes;         /* downloaded so far, at most */
    struct map fetched;    /* the releases that are counted in that */
    text_list changed;     /* the folders and modules in which the copy differs from the original */
};

/* Takes a bench with its first three members set, and makes the copy of that Python's environment.
 * The rest of the arguments are workspace_open()'s. Close the workspace afterwards. */
bool bench_open(struct bench *bench, const char *executable, const struct claim_terms *terms,
                struct failure *failure);

double bench_seconds_left(const struct bench *bench);

#endif
