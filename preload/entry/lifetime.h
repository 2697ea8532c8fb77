/* The library's start, and what it does at the process's forks and exit. */
#ifndef PRELOAD_ENTRY_LIFETIME_H
#define PRELOAD_ENTRY_LIFETIME_H

/* Every job under the loader lock begins with this. It sets the library up the first time, since
 * another library's constructor can reach a hook before ours has run. */
void lifetime_prepare(void);

/* Before exit, and before a function that ends the process without its exit handlers. */
void lifetime_note_call_of_exit(void);
void lifetime_exit_at_once(int status);

/* Ends the trace, and leaves the process to itself. */
void lifetime_enter_sandbox(void);

#endif
