/* Whether the job went on working while one of its processes waited, as a tunnel or the sender of
 * its metrics does all day. */
#ifndef REPORT_JIT_BACKGROUND_H
#define REPORT_JIT_BACKGROUND_H

#include "report/base/map.h"
#include "report/trace/watch.h"

/* For watched_parent(). */
struct map watched_by_pid(const struct watch *watch);

const struct watched *watched_parent(const struct map *by_pid, const struct watched *watched);

/* Whether a process that started this one, directly or not, computed for most of that time. */
bool watched_is_in_background(const struct map *by_pid, const struct watched *watched,
                              int64_t start, int64_t ns);

#endif
