/* What a report that was made from a log could not see. */
#ifndef REPORT_DIAGNOSE_LOG_CAVEATS_H
#define REPORT_DIAGNOSE_LOG_CAVEATS_H

#include "report/diagnose/outcome/root.h"

void log_caveats_add(text_list *caveats, const struct log *log, const struct job_outcome *outcome);

#endif
