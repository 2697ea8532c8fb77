/* Where one rank is. */
#ifndef REPORT_WATCH_RANKS_PLACE_H
#define REPORT_WATCH_RANKS_PLACE_H

#include "report/watch/process/member.h"

/* Fills in all but its times. */
struct stand place_read(struct member *member, int64_t now);

#endif
