/* Everything that `cudatrace doctor` says. */
#ifndef REPORT_DOCTOR_DOCTOR_H
#define REPORT_DOCTOR_DOCTOR_H

#include "report/diagnose/diagnosis.h"
#include "report/doctor/imports.h"
#include "report/doctor/stack_layers.h"

struct doctor_report {
    struct diagnosis *diagnosis;
    LIST(struct stack) stacks;
    const char *python;        /* the interpreter whose packages were checked, or NULL */
    package_check_list checks; /* those that need the reader first */
    bool found_nothing;        /* that could use a GPU, and so nothing to give a verdict on */
    bool imports_tried;
    bool verbose; /* list every package */
};

/* `imports` has a result for each of the trace's checks, or is NULL if nothing was imported. */
struct doctor_report doctor_report_make(const struct trace *predicted,
                                        const struct import_result *imports);

#endif
