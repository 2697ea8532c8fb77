/* Which process this is, and which program it runs. */
#ifndef PRELOAD_RECORD_PROCESS_H
#define PRELOAD_RECORD_PROCESS_H

#include <stdbool.h>

/* `in_new_child` is called once in each child of fork, before the child records anything. */
void process_start(void (*in_new_child)(int parent));
void process_become_child(void);

/* Catches up with a fork that ran no handlers, or has not come to ours yet. Returns the pid. */
int process_identify(void);

/* The pid when it was last looked at, or 0 before process_start. Costs no system call. */
int process_known_pid(void);

/* Whether this process may record. A child of vfork may not: it has its parent's memory. */
bool process_is_own(void);

/* From then on any system call of ours could kill the process, so none is made. */
void process_enter_sandbox(void);
bool process_is_sandboxed(void);

/* It quotes the failures of other runs and kills its own helpers, and neither is news. */
bool process_is_our_command(void);

const char *process_invocation(void); /* the path given to exec; costs no system call */
const char *process_program(void);    /* the executable with links resolved, or "" */
char *const *process_arguments(void);
void process_set_arguments(char **given);

#endif
