/* Our handler stands in for SIG_DFL of the five signals of a crash, and for nothing else. So the
 * program's own handlers run as they do untraced, and ours only when the process is about to die.
 * All of these keep errno. */
#ifndef PRELOAD_ENDING_DISPOSITIONS_H
#define PRELOAD_ENDING_DISPOSITIONS_H

#include <signal.h>

void dispositions_start(void);
void dispositions_stop(void);

/* Turns what libc says of our handler into what it would have said untraced. */
void disposition_hide(int signal, struct sigaction *action);

/* After the program has set one. */
void disposition_changed(int signal);

#endif
