/* Runs a command in a session of its own, with its output in a file. */
#ifndef REPORT_TRIAL_SYSTEM_CHILD_H
#define REPORT_TRIAL_SYSTEM_CHILD_H

#include "report/trace/trace.h"
#include "report/trial/system/guard.h"
#include "report/trial/system/workspace.h"

struct child {
    struct workspace *workspace;
    text_list words;
    setting_list variables;    /* changes to our own, in order */
    const struct guard *guard; /* or NULL */
    bool (*work)(void *data);  /* if set, it is called in place of a command */
    void *data;
    bool answers;     /* its standard output is kept apart, for child_answer() */
    bool reads_input; /* it gets our standard input, if that is a file, from its start */

    /* Set by the functions below. */
    pid_t pid;
    int calls;
    const char *log;
    struct ending ending;
};

/* The value that it will have, or NULL. */
const char *child_variable(const struct child *child, const char *name);

void child_start(struct child *child);

/* True once it has ended. Returns early if we are interrupted. */
bool child_wait(struct child *child, double seconds);

/* Stops what is left of it: as Ctrl-C would, and only then by force. */
void child_finish(struct child *child);

/* All three. True if it ended by itself, with 0. */
bool child_run(struct child *child, double seconds);

/* Runs it, and gives its standard output as JSON, or NULL. */
json_t *child_answer(struct child *child, double seconds);

/* The part of its output that best tells why it failed. */
const char *child_complaint(const struct child *child);

#endif
