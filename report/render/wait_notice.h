/* What to tell someone who is watching the job wait for a lock. */
#ifndef REPORT_RENDER_WAIT_NOTICE_H
#define REPORT_RENDER_WAIT_NOTICE_H

#include "report/diagnose/symptoms/waits.h"

const char *wait_notice(const struct lock_wait *wait);

#endif
