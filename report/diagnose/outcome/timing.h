/* Guesses from the clock at what ended a job. Only outcome/ uses them. */
#ifndef REPORT_DIAGNOSE_OUTCOME_TIMING_H
#define REPORT_DIAGNOSE_OUTCOME_TIMING_H

#include "report/diagnose/symptoms/tries.h"

/* Whether the process loaded anything after `time`, other than to print a traceback. */
bool timing_went_on(const struct process *process, int64_t time);

/* Whether the second moment is near enough to the first to be a reaction to it. */
bool timing_is_soon(int64_t first_us, int64_t second_us);

/* Whether it is no later than a process takes to end. */
bool timing_is_at_once(int64_t first_us, int64_t second_us);

/* Whether the process did no more than fail after `time`, and that soon. */
bool timing_gave_up_after(const struct process *process, const struct ending *ending, int64_t time);

/* Whether the process did nothing more but try other spellings, and end. */
bool timing_came_last(const struct process *process, const struct series *series);

/* The Python module that the process had only just imported when it ended, or NULL. */
const char *timing_module_just_imported(const struct process *process);

/* Whether the job ended soon after the builds of this one's asker had failed. */
bool timing_ended_after_build(const struct trace *trace, const struct facts *facts,
                              const struct build *build);

/* Whether the process did little after it looked at a compiler's cache at `at`, or compiled. */
bool timing_was_last_work(const struct watched *watched, const char *compiler, int64_t at);

/* A process that is being ended may be sampled once more, outside the span that it was in. */
bool timing_ended_in_span(const struct watched *watched, const struct watched_span *span);

#endif
