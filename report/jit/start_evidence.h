/* Whether a call that names no code, such as a context's creation, was compiling. A healthy start
 * keeps its thread busy too, so CPU time alone does not say. */
#ifndef REPORT_JIT_START_EVIDENCE_H
#define REPORT_JIT_START_EVIDENCE_H

#include "report/machine/jit/settings.h"
#include "report/trace/trace.h"

enum cache_change { CACHE_CHANGE_UNKNOWN, CACHE_CHANGED, CACHE_UNCHANGED };

struct start_evidence {
    const struct process *process;
    struct jit_settings settings;
    enum cache_change cache;
    bool code_known;   /* some of its files were found to hold GPU code */
    bool outdated_ptx; /* a library that jobs do call has only PTX for this GPU */
    bool stray_ptx;    /* a library that they seldom call has, or a few modules of a native one */
    bool loads_seen;   /* its runtime loads code by public calls, which are timed themselves */
};

struct start_evidence start_evidence_of(const struct process *process);

bool start_compiled(const struct start_evidence *evidence, const struct call *call,
                    double cpu_seconds);

#endif
