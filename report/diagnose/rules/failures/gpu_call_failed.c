#include "report/diagnose/rules/base/rule.h"

/* Its findings come from the topics of knowledge/failures/, by way of causes/. */
const struct rule rule_gpu_call_failed = {
    .id = "gpu-call-failed",
    .layer = LAYER_CODE,
    .with_or_without_gpu = true,
    .summary = "A call to a GPU library failed, and no other rule explains it",
    .explanation =
        "The report gives the result's name and meaning, and its likely causes. cudatrace sees "
        "only the calls that start a library, make a context, or compile and load code, so the "
        "fault may lie with an earlier call.\nPrograms also make calls just to see what works. A "
        "failed call is reported only if the job ended on it, or went on without its GPU.",
};
