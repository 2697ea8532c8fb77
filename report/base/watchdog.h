/* Runs work that may hang, on a dead mount or in a driver, in a child process that can be left
 * behind. The work announces each thing that it is about to touch. When it stalls, it is started
 * again with that thing off limits. */
#ifndef REPORT_BASE_WATCHDOG_H
#define REPORT_BASE_WATCHDOG_H

#include "report/base/json.h"

/* The work's result, or NULL if it could not finish. Adds to `skipped` what hung or crashed. */
json_t *watchdog_run(json_t *(*work)(void *data), void *data, text_list *skipped);

/* Announces a path, or the name of a probe. False if it must be left alone. Outside
 * watchdog_run() it is always true. */
bool watchdog_admit(const char *subject);

/* Whether the work may use several threads until it calls the second. It may under the watchdog
 * alone. A stall among them could be any one's, so the work then starts again with one thread. */
bool watchdog_threads_begin(void);
void watchdog_threads_end(void);

#endif
