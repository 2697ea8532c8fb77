/* Which symptom ended the job, and which merely followed from it. */
#ifndef REPORT_DIAGNOSE_OUTCOME_ROOT_H
#define REPORT_DIAGNOSE_OUTCOME_ROOT_H

#include "report/diagnose/outcome/course.h"

struct job_outcome {
    struct courses courses;
    const struct symptom *root;     /* NULL unless the job failed */
    bool guessed;                   /* only the order of events ties the root to the job's end */
    bool lingered;                  /* that is because its process ran on for long after it */
    bool hidden;                    /* the script that ran it exited with 0 all the same */
    symptom_list leading;           /* of EFFECT_LED */
    symptom_list following;         /* of EFFECT_FOLLOWED, in their order */
    const struct symptom *outlived; /* the last error that it got past, if no root tells more */
    const struct symptom *beside;   /* an error that was printed next to the root's exception */
};

/* Sets the `effect` and `cost` of every symptom. */
const struct job_outcome *outcome_find(const struct trace *trace);

#endif
