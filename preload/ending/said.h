/* The `said` events, and the secrets that they must not hold. For one thread at a time.
 * They keep errno. */
#ifndef PRELOAD_ENDING_SAID_H
#define PRELOAD_ENDING_SAID_H

#include "tracer/words/filter.h"

extern const struct filter_output said_output;

void said_after_fork(void);

#endif
