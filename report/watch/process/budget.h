/* Keeps a costly kind of look to a 300th of a core, while letting a few come in a row. */
#ifndef REPORT_WATCH_PROCESS_BUDGET_H
#define REPORT_WATCH_PROCESS_BUDGET_H

#include <stdint.h>

/* When the next look is allowed. This one was allowed from `allowed`, and began when the thread's
 * processor time was `cpu_before`. */
int64_t budget_spend(int64_t allowed, int64_t now, int64_t cpu_before);

#endif
