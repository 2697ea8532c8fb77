/* Takes over the fixes that the rules gave for a run in the copy. */
#ifndef REPORT_TRIAL_SEARCH_RULE_FIXES_H
#define REPORT_TRIAL_SEARCH_RULE_FIXES_H

#include "report/steps/fix.h"
#include "report/trial/search/bench.h"

/* The same fix for the original. Variables that it gave the job alone are exported. */
struct fix fix_for_original(const struct bench *bench, const struct fix *fix);

/* Whether it has steps, and all that they do can be confined to the copy. */
bool fix_can_be_tried(const struct bench *bench, const struct fix *fix);

#endif
