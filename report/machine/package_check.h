/* What `doctor` found when it checked one package. */
#ifndef REPORT_MACHINE_PACKAGE_CHECK_H
#define REPORT_MACHINE_PACKAGE_CHECK_H

#include "report/packages/installed.h"

/* From what needs the reader most. */
enum check_state { CHECK_FAILS, CHECK_DOUBTFUL, CHECK_UNKNOWN, CHECK_LOADS };
extern const char *const check_state_names[];

struct package_check {
    struct package package; /* its name, version, site and installer */
    enum check_state state;
    const char *reason; /* for any state but CHECK_LOADS */
    int64_t files, files_loaded;
    int64_t pid;   /* of its own process in the predicted trace, or 0 */
    bool is_stack; /* that process gets a verdict, as a framework's does */
    bool has_gpu_code;

    text_list modules;  /* that --import imports */
    int64_t builds_on;  /* a set of frameworks: see packages/audit/gpu_stack.h */
    text_list rests_on; /* of a framework: its own packages, and all that they require */

    bool imported, import_failed; /* not saved */
};
typedef LIST(struct package_check) package_check_list;

extern const struct schema package_check_schema;

/* One that has found nothing wrong yet. */
struct package_check package_check_start(const struct installed *installed);

#endif
