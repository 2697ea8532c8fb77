/* The course of each process of a job: whose child it is, and what it ended with. */
#ifndef REPORT_DIAGNOSE_OUTCOME_COURSE_H
#define REPORT_DIAGNOSE_OUTCOME_COURSE_H

#include "report/base/map.h"
#include "report/diagnose/symptoms/symptom.h"

enum { SHELL_SIGNAL_BASE = 128 };

struct course;
typedef LIST(struct course *) course_list;

struct course {
    const struct process *process;
    symptom_list symptoms;
    struct symptom *last; /* what it ended with, or NULL if it gave no sign of failing */
    struct course *parent;
    course_list children; /* by their start */
    course_list unseen; /* children that are not in the trace, and of which only the end is known */

    bool involved;        /* its failure is a part of the job's */
    course_list culprits; /* the children whose failure led to its own */
};

struct courses {
    course_list tops; /* those that the user started */
    struct map by_process;
};

struct courses courses_find(const struct trace *trace);
struct course *courses_get(const struct courses *courses, const struct process *process);

int64_t course_end_us(const struct course *course);

/* Whether it failed by itself, and neither words nor a child's failure say why. A signal from
 * outside is no reaction to anything that the program met. */
bool course_is_silent(const struct course *course);

/* Whether it ended with an error or by a signal. */
bool course_failed(const struct course *course);

/* Whether, after that moment, it loaded a library or used the GPU. */
bool process_went_on(const struct process *process, int64_t time_us);

/* Whether it did that, or started another process. */
bool course_went_on(const struct course *course, int64_t time_us);

/* Whether it is a traceback that looks like that of an uncaught exception. */
bool symptom_reached_the_top(const struct symptom *symptom);

/* Whether much ordinary output followed it. A compiler lists all else that it has to say. */
bool symptom_is_old_news(const struct symptom *symptom);

/* Whether an error that was printed could be the reason for an exception, if the two are close. */
bool symptom_may_explain(const struct symptom *message, const struct symptom *exception);

/* Whether the process may have got past these words, since it ran on for long after them. */
bool course_lingered(const struct course *course, const struct symptom *words);

#endif
