/* The packages with which each command last succeeded, kept in the user's state folder. A record
 * is named by a hash of the command, and holds nothing but names and versions. */
#ifndef REPORT_TRACE_GOOD_RUNS_H
#define REPORT_TRACE_GOOD_RUNS_H

#include "report/base/failure.h"
#include "report/packages/installed.h"
#include "report/trace/trace.h"

/* `launch` gives the command and its folder. A record that cannot be written is done without. */
void good_run_save(const struct process *launch, const struct python *python,
                   const installed_list *packages);

/* Sets `last_good` and `changes`, if the command has a record. */
void good_run_compare(const struct process *launch, const struct python *python,
                      const installed_list *packages, struct conflict_facts *facts);

bool good_runs_remove(struct failure *failure);

#endif
