/* What to tell someone who is watching a job stall. */
#ifndef REPORT_DIAGNOSE_RULES_WORDING_JIT_PROGRESS_H
#define REPORT_DIAGNOSE_RULES_WORDING_JIT_PROGRESS_H

#include "report/jit/time.h"

/* The call that a running process has been in for longest, one that compiles before any other.
 * NULL if there is none. */
const struct jit_call *jit_current_call(const struct jit_time *time);

/* "compiling cuDNN 7.6.5 for sm_86 (RTX 3090): 35 s so far; 12% of ...", or NULL. */
const char *jit_progress_words(const struct jit_time *time);

/* The compile that the watcher sees the job in, or NULL. */
const struct watched_span *jit_current_span(const struct jit_time *time);

#endif
