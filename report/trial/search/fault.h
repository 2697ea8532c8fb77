/* How one run went, in the terms in which runs are compared. */
#ifndef REPORT_TRIAL_SEARCH_FAULT_H
#define REPORT_TRIAL_SEARCH_FAULT_H

#include "report/diagnose/diagnosis.h"
#include "report/packages/installed.h"

/* How it came to an end. In all but the first, we stopped it. */
enum run_end { RUN_ENDED, RUN_SERVING, RUN_WORKING, RUN_IDLE };

enum fault_kind { FAULT_NONE, FAULT_FAILURE, FAULT_NO_GPU, FAULT_HANG };

struct fault {
    enum fault_kind kind;
    enum run_end end;
    double seconds;
    bool had_gpu;

    const char *key; /* alike for one failure under two releases */
    const struct diagnosis *diagnosis;
    const struct symptom *symptom;   /* what ended it, or where we stopped it; or NULL */
    const struct finding *finding;   /* that tells of the lost GPU */
    const struct conflict *conflict; /* or NULL */
    text_list suspects;              /* packages, the likeliest first */

    const char *import; /* a statement that may fail in the same way by itself, or NULL */
    bool import_alone;  /* this was a run of just that */
};

/* `earlier` is the fault that this run was to get past, or NULL. */
struct fault *fault_read(const struct diagnosis *diagnosis, enum run_end end,
                         const struct fault *earlier);

/* Adds to the suspects the installed packages that its message names, by their own name or a
 * module's. */
void fault_add_named(struct fault *fault, const installed_list *packages);

/* Whether `after` arose at an earlier point of the program than `before`, as far as the lines of
 * code that the `changes` left alone can tell. */
bool fault_is_earlier(const struct fault *after, const struct fault *before,
                      const package_change_list *changes);

#endif
