/* The functions in which libraries download, read weights, wait for peers and warm up. They only
 * give a phase its name: a job that uses none of them is still judged by what its threads wait for.
 */
#ifndef REPORT_KNOWLEDGE_PHASES_H
#define REPORT_KNOWLEDGE_PHASES_H

#include "report/knowledge/compilers.h"

/* The subjects that stand until a host or a file is known, and those that rules look for. */
#define PHASE_HUB "Hugging Face Hub"
#define PHASE_WEIGHTS "weights"
#define PHASE_RENDEZVOUS "rendezvous"
#define PHASE_CAPTURE "graph capture"
#define PHASE_TUNING "autotuning"
#define PHASE_PROFILING "memory profiling"
#define PHASE_KERNELS "kernels"

struct phase {
    struct entry_point entry;
    const char *what; /* NULL for the function's own name */
};

extern const struct phase phases[];
extern const size_t phase_count;

#endif
