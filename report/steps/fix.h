/* One way to cure a finding: a sentence, and the steps that are pasted together. */
#ifndef REPORT_STEPS_FIX_H
#define REPORT_STEPS_FIX_H

#include "report/steps/step.h"

struct fix {
    const char *summary;
    step_list steps;   /* none for advice that only a person can follow */
    text_list options; /* that end the summary: the user adds them to a command of their own */
    bool partial;      /* its steps alone are not known to be enough */
    double saves;      /* seconds of a start like this one, as an estimate; 0 if none is made */
};
typedef LIST(struct fix) fix_list;

struct fix fix_of_step(const char *summary, struct step step);

/* The variables that repair the run. None unless settings alone do that. */
setting_list fix_settings(const struct fix *fix);

#endif
