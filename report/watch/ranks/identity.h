/* Which processes of a job are its ranks, and what each knows of the others. */
#ifndef REPORT_WATCH_RANKS_IDENTITY_H
#define REPORT_WATCH_RANKS_IDENTITY_H

#include "report/watch/process/member.h"

/* By its variables as they are now, and the names of its threads. */
void identity_refresh(struct member *member);

/* Of a member whose identity is fresh, as are its relatives'. `job` is the first of all members. */
bool identity_is_rank(const struct member *member, const struct member *job);

/* Whether it has a rank's number, or has ever waited for other ranks. */
bool identity_is_distributed(const struct member *member);

#endif
