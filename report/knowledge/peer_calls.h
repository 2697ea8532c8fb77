/* What tells why a rank stands still, beyond the collectives of phases.c. */
#ifndef REPORT_KNOWLEDGE_PEER_CALLS_H
#define REPORT_KNOWLEDGE_PEER_CALLS_H

#include <stdbool.h>

/* Whether the function waits for collectives that were started earlier, among other things. */
bool function_awaits_collectives(const char *file, const char *function);

/* Whether a server rests in it between requests. */
bool function_awaits_requests(const char *file, const char *function);

/* An HTTP client has sent its request, and none of the reply's body has come. */
bool function_awaits_reply(const char *file, const char *function);

/* Whether it is the kind in which the workers of a server wait for their leader's next order. */
bool collective_receives(const char *name);

/* Patterns for the names of the threads that PyTorch starts for a process group. */
#define NCCL_THREADS "pt_nccl_* NCCL*"
#define GLOO_THREADS "pt_gloo_* gloo_*"

#endif
