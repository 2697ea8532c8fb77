/* What to tell someone who is watching the job wait for a lock, or for its own ranks. */
#ifndef REPORT_RENDER_WAIT_NOTICE_H
#define REPORT_RENDER_WAIT_NOTICE_H

#include "report/diagnose/outcome/standstill.h"
#include "report/diagnose/symptoms/waits.h"

const char *wait_notice(const struct lock_wait *wait);

const char *hang_notice(const struct standstill *standstill);

#endif
