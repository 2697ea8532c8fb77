/* What to tell someone who is watching the job wait for a lock, for a host, or for its own ranks.
 */
#ifndef REPORT_RENDER_WAIT_NOTICE_H
#define REPORT_RENDER_WAIT_NOTICE_H

#include "report/diagnose/outcome/standstill.h"
#include "report/diagnose/symptoms/waits.h"

const char *wait_notice(const struct lock_wait *wait);

const char *hang_notice(const struct standstill *standstill);

/* The last record of a host on which a process is waiting in silence now, or NULL. */
const struct watched_source *silent_host_find(const struct trace *trace);
const char *silent_host_notice(const struct watched_source *host);

#endif
