/* The samples of one process that the trace does not have yet. Samples that are alike are added up
 * over a window of time, so the trace grows with the number of windows and not of samples. */
#ifndef REPORT_WATCH_PROCESS_TALLY_H
#define REPORT_WATCH_PROCESS_TALLY_H

#include "report/watch/process/doing.h"

enum { DEEPEST_PATH = 40, MOST_PARTS = 48 };

typedef uint16_t function_id; /* from 1; 0 for none */

struct tally_part {
    int64_t ns;
    enum activity activity;
    enum thread_state state;
    function_id owner;
    uint32_t owners_package; /* a hash */
    size_t depth;
    function_id path[DEEPEST_PATH];
    char what[LONGEST_SUBJECT];
};

/* A zeroed one is empty. */
struct tally {
    int64_t from, until;
    struct tally_part run; /* the last sample, and for how long the samples have been like it */
    struct tally_part parts[MOST_PARTS];
    size_t count;
    size_t settled; /* the first parts have their true places, and no later sample joins them */
};

/* The run is over. One that is `long_ns` or longer keeps its place in time. False, with nothing
 * done, if the tally is full. */
bool tally_end_run(struct tally *tally, int64_t long_ns);

bool tally_parts_are_alike(const struct tally_part *a, const struct tally_part *b);

#endif
