/* What bytecode.c and recompiles.c remember of a process: both count work that a start could do
 * without. Times are nanoseconds since the watch began. */
#ifndef REPORT_WATCH_PROCESS_WASTE_H
#define REPORT_WATCH_PROCESS_WASTE_H

#include <stdbool.h>
#include <stdint.h>

enum { MOST_SOURCE_ROOTS = 8, MOST_SUBJECTS = 16, LONGEST_KEPT_PATH = 512 };

struct source_root {
    char path[LONGEST_KEPT_PATH];
    char first[LONGEST_KEPT_PATH]; /* the first of its files that was seen being compiled */
    int64_t ns, written_ns, from, until;
    bool stored;
};

struct bytecode_watch {
    struct source_root roots[MOST_SOURCE_ROOTS];
    unsigned current; /* from 1: the root of what is being compiled; else 0 */
    int64_t seen_at;
};

struct compiled_subject {
    int64_t id;    /* 0 for a free place */
    uint64_t work; /* the address that marked its latest compile */
    int64_t compiles, ns, written_ns, seen_at;
};

struct recompile_watch {
    struct compiled_subject subjects[MOST_SUBJECTS];
    int64_t seen_at;
};

#endif
