/* A process that is killed cannot say so, but its parent learns of it. */
#ifndef PRELOAD_ENDING_CHILDREN_H
#define PRELOAD_ENDING_CHILDREN_H

/* For any thread or signal handler. Keeps errno. */
void children_note_killed(int pid, int signal);
void children_after_fork(void);

#endif
