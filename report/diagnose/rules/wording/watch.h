/* Words for what the watcher saw, and for what it could not. */
#ifndef REPORT_DIAGNOSE_RULES_WORDING_WATCH_H
#define REPORT_DIAGNOSE_RULES_WORDING_WATCH_H

#include "report/jit/profile.h"

/* "Triton", "the driver", "torch", or "" for `other` */
const char *wording_profile_subject(const struct profile_row *row);

/* "compiling with Triton", "importing torch" */
const char *wording_span(const struct watched_span *span);

/* Adds why any stacks were not read, and what would allow it. */
void wording_watch_caveats(text_list *caveats, const struct trace *trace);

#endif
