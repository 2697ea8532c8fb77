/* What can be learnt of a program from its file, for those that leave no trace. */
#ifndef REPORT_MACHINE_LOADS_PROGRAM_H
#define REPORT_MACHINE_LOADS_PROGRAM_H

#include "report/machine/facts.h"
#include "report/packages/job.h"

/* Follows "#!" lines. `path` is NULL if there is no such program. */
struct program program_examine(const struct job *job);

/* Zeroed, unless the file is a script whose interpreter is not there. */
struct lost_interpreter program_lost_interpreter(const char *path);

/* Why the program could not be started, given the error of its exec. The kernel says "No such file"
 * of a script that is there, if its interpreter is not. */
const char *program_explain_refusal(const struct job *job, const char *error);

/* Whether the command line, or a script that it names, replaces or clears LD_PRELOAD. */
bool program_drops_preload(const struct job *job, const text_list *argv);

/* Adds the search for its start-up dependencies. Given `argv`, and if those are all there, it tries
 * the programs that the command line or its script names: a wrapper ends as they do. */
void program_retrace_start(struct program *program, const struct job *job, const text_list *argv);

#endif
