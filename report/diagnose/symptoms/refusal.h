/* The driver's refusal of a process's GPU code. */
#ifndef REPORT_DIAGNOSE_SYMPTOMS_REFUSAL_H
#define REPORT_DIAGNOSE_SYMPTOMS_REFUSAL_H

#include "report/jit/code_error.h"

struct refusal {
    enum code_error error;
    const struct call *call;
    const char *owner; /* with links resolved */
    bool overcome;     /* the program loaded other code in its place, and ended well */
};

/* The first that matters: later errors are usually its echoes. */
struct refusal refusal_first(const struct process *process, bool failed);

/* Whether the refused code held an image of this kind for the GPU, which a setting then ruled out.
 */
bool refusal_offers(const struct process *process, const struct refusal *refusal,
                    enum image_kind kind);

#endif
