/* What a symptom did to the job. Each has room for that, and only outcome/ fills it in. */
#ifndef REPORT_DIAGNOSE_SYMPTOMS_COST_H
#define REPORT_DIAGNOSE_SYMPTOMS_COST_H

#include <stdbool.h>

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

struct cost {
    bool fatal;   /* it is what ended the program */
    bool guessed; /* nothing but the course of the job suggests that */
};

#endif
