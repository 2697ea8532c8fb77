/* What a job did after some failure that was no failed load, which tells what that failure cost. */
#ifndef REPORT_DIAGNOSE_OUTCOME_TIMING_H
#define REPORT_DIAGNOSE_OUTCOME_TIMING_H

#include "report/diagnose/rules/base/examination.h"

/* Whether the process loaded anything after `time`, other than to print a traceback. */
bool process_went_on(const struct process *process, int64_t time);

/* Whether it did no more than fail, and that soon. */
bool exam_gave_up_after(const struct examination *exam, int64_t time);

/* Whether any process of the job did more with a GPU than count it. */
bool exam_job_used_gpu(const struct examination *exam);

/* Whether the job is known to have exited with 0. */
bool exam_job_succeeded(const struct examination *exam);

/* The load of a file whose name starts so, by the process or before it was forked; or NULL. */
const struct load *process_find_load(const struct process *process, const char *start);

#endif
