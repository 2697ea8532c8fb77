/* The `crash` event. */
#ifndef PRELOAD_ENDING_CRASH_H
#define PRELOAD_ENDING_CRASH_H

#include "preload/ending/fatal_signal.h"

/* For a handler that blocks every signal, in a process that is about to die. Only the first thread
 * to come here is recorded, and the others wait for it. Changes errno. */
void crash_record(const struct fatal_signal *signal);

#endif
