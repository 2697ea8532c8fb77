/* The launcher's own file in a trace, and the folder that the job writes to. */
#ifndef REPORT_TRACE_LAUNCH_H
#define REPORT_TRACE_LAUNCH_H

#include "report/base/failure.h"
#include "report/base/map.h"
#include "report/trace/trace.h"

struct launch {
    const char *folder;
    bool own_folder;    /* made for this run; otherwise the user's CUDATRACE_DIR */
    struct map earlier; /* the files that it held already */
    int64_t start_us, start_ns;
    const char *mark;  /* NAME=VALUE */
    int64_t oom_kills; /* the kernel's count before the job, or -1 */
    int pid, file;
};

bool launch_prepare(struct launch *launch, struct failure *failure);
void launch_record_start(struct launch *launch, int pid, char *const *argv, const char *exe,
                         char *const *environment);
void launch_record_end(struct launch *launch, const struct ending *ending);

/* Puts the folder, and a mark of this launch, in the environment that the job will inherit. */
void launch_export(const struct launch *launch);

/* How many of the job's processes outlive it, once those that end with it have had a moment. */
size_t launch_survivors(const struct launch *launch);

/* The trace files that this run has written so far. */
text_list launch_files(const struct launch *launch);

#endif
