/* When `from package import Name` runs a lazy importer, and that meets an AttributeError, Python
 * drops the error and says only that it cannot import the name. No file or message shows the
 * reason, so the import is made once more, in a way that does. */
#ifndef REPORT_GATHER_LAZY_IMPORTS_H
#define REPORT_GATHER_LAZY_IMPORTS_H

#include "report/trace/trace.h"

struct swallowed {
    const struct statement *shown; /* what the job said */
    const struct statement *real;  /* NULL if nothing was swallowed */
};

/* This runs the job's packages, so it is only for a job that this command has just run itself. */
struct swallowed lazy_import_repeat(const struct trace *trace, const char *host);

#endif
