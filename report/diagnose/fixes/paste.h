/* Puts a fix together from its steps. */
#ifndef REPORT_DIAGNOSE_FIXES_PASTE_H
#define REPORT_DIAGNOSE_FIXES_PASTE_H

#include "report/diagnose/rules/base/examination.h"

struct fix *fix_add(struct finding *finding, const char *summary);
void fix_add_step(struct finding *finding, const char *summary, struct step step);

/* Gives the estimate to the finding's fixes from that index on, unless they have one. */
void fixes_estimate(struct finding *finding, size_t first, double seconds);

/* Puts the folders in front of what the variable held for the process. */
struct step exam_step_prepend(const struct examination *exam, const char *name, text_list folders);

/* Runs the job again, behind `words`, which are cudatrace's own and joined by spaces. */
struct step exam_step_run_job(const struct examination *exam, const char *words);

/* Has `cudatrace fix` find the release that no table knows. */
void fix_add_trial(struct finding *finding, const struct examination *exam, const char *summary);

/* A fix of several parts, to be pasted as one: commands first, and then the variables to set. Start
 * with its examination, and the rest zeroed. */
struct paste {
    const struct examination *exam;
    text_list phrases; /* "install the C compiler" */
    step_list commands, variables;
};

void paste_run(struct paste *paste, struct step step); /* unless it has that step already */
void paste_set(struct paste *paste, const char *name, const char *value); /* NULL unsets */
void paste_prepend(struct paste *paste, const char *name, const char *folder);

/* Links `target` as `name` in a folder that holds nothing but such links, and gives that folder.
 * It changes no other program, and takes no root to make. `cuda` may be NULL. */
const char *paste_link(struct paste *paste, const char *cuda, const char *target, const char *name);

/* Adds nothing if there are no steps. Its summary is the phrases. */
void paste_advise(const struct paste *paste, struct finding *finding);

#endif
