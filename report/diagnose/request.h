/* The table of requested against found: one row for each library that matters. */
#ifndef REPORT_DIAGNOSE_REQUEST_H
#define REPORT_DIAGNOSE_REQUEST_H

#include "report/diagnose/rules/base/examination.h"

enum request_state {
    REQUEST_FOUND,
    REQUEST_NOT_FOUND,
    REQUEST_PROBE, /* not found, and done without */
    REQUEST_FAILED,
    REQUEST_BLOCKED,
    REQUEST_UNFINISHED,
    REQUEST_UNKNOWN,
};
extern const char *const request_state_names[];

struct request {
    const char *name;
    enum request_state state;
    const char *path, *version;    /* of what was found */
    const char *origin;            /* "wheel nvidia-cublas-cu12" */
    const char *route;             /* "LD_LIBRARY_PATH" */
    const struct process *process; /* the first that asked */
    const struct lookup *lookup;   /* may be NULL */
    size_t processes;              /* how many got this answer */
};
typedef LIST(struct request) request_list;

void requests_add(request_list *requests, const struct examination *exam);

#endif
