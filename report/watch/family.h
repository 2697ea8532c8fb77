/* Follows a process and its descendants, also those whose parents have ended. Without a `mark`, a
 * rank brings the other ranks of its job on this machine with it. */
#ifndef REPORT_WATCH_FAMILY_H
#define REPORT_WATCH_FAMILY_H

#include "report/watch/process/member.h"

/* Start with a zeroed one but for the first two fields. */
struct family {
    int root;
    const char *mark; /* a NAME=VALUE that only the job's processes have, or NULL */

    struct member *members; /* each after its parent */
    int *pids;              /* all on the machine at the last search, in order */
    size_t pid_count;
    long newest_pid;
    int64_t searched_at, next_search;
};

/* Adds the processes that are new, unless that would cost too much so soon again. */
void family_search(struct family *family, int64_t now);

/* Frees the member that `link` points to. */
void family_remove(struct family *family, struct member **link);
void family_release(struct family *family);

#endif
