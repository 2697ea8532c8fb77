/* What the results of the timed GPU calls mean. */
#ifndef REPORT_KNOWLEDGE_FAILURES_RESULTS_H
#define REPORT_KNOWLEDGE_FAILURES_RESULTS_H

#include <stdbool.h>

struct result_meaning {
    const char *name;    /* as the vendor's header has it; NULL for a code that is not listed */
    const char *meaning; /* NULL likewise */
    const char *topic;   /* never NULL */
    bool routine;        /* healthy programs get it all the time */
};

struct result_meaning result_meaning(const char *function, int result);

/* "cublasCreate_v2 gave 1 (CUBLAS_STATUS_NOT_INITIALIZED): it could not start" */
const char *result_describe(const char *function, int result);

#endif
