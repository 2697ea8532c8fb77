/* Imports each package of the GPU stack in a traced Python of its own, for `doctor --import`. */
#ifndef REPORT_DOCTOR_IMPORTS_H
#define REPORT_DOCTOR_IMPORTS_H

#include "report/base/failure.h"
#include "report/trace/trace.h"

enum import_end {
    IMPORT_NOT_TRIED,
    IMPORT_WORKED,
    IMPORT_FAILED,
    IMPORT_HUNG,
    IMPORT_NO_FRAMEWORK, /* it was not tried, since a framework that it builds on fails */
};

struct import_result {
    enum import_end end;
    struct trace *trace; /* with its facts, if it failed or printed a traceback; else NULL */
};

enum { IMPORT_PATIENCE_SECONDS = 300 };

struct import_setup {
    const char *library; /* libcudatrace.so */
    void (*progress)(size_t done, size_t total);
    bool redact;
};

/* One result for each check, or NULL if the imports could not be started. */
struct import_result *imports_run(const struct job *python, const package_check_list *checks,
                                  const struct import_setup *setup, struct failure *failure);

#endif
