/* A fix of several steps, to be pasted as one: commands first, and then the variables to set. */
#ifndef REPORT_DIAGNOSE_FIXES_STEPS_H
#define REPORT_DIAGNOSE_FIXES_STEPS_H

#include "report/diagnose/rules/base/examination.h"

struct export
{
    const char *name;
    text_list values;
    bool is_list; /* the values go in front of what it holds */
};

/* Start with a zeroed one. */
struct steps {
    text_list phrases; /* "install the C compiler" */
    text_list commands;
    LIST(struct export) exports;
};

void steps_run(struct steps *steps, const char *command);
void steps_set(struct steps *steps, const char *name, const char *value); /* NULL unsets */
void steps_prepend(struct steps *steps, const char *name, const char *folder);

/* Links `target` as `name` in a folder that holds nothing but such links, and gives that folder.
 * It changes no other program, and takes no root to make. `cuda` may be NULL. */
const char *steps_link(struct steps *steps, const struct process *process, const char *cuda,
                       const char *target, const char *name);

/* Adds nothing if there are no steps. Its summary is the phrases. */
void steps_advise(const struct steps *steps, struct finding *finding,
                  const struct examination *exam);

#endif
