#include "report/diagnose/rules/base/rule.h"

/* Its findings come from the topics of knowledge/failures/, by way of causes/. */
const struct rule rule_gpu_unavailable = {
    .id = "gpu-unavailable",
    .layer = LAYER_DRIVER,
    .with_or_without_gpu = true,
    .summary = "The driver works, but the GPU that was asked for cannot be used",
    .explanation =
        "The GPU may be in exclusive mode and in use (error 46), or have a fault of its own (error "
        "214). Or there is no GPU of that number (error 101): the job starts more ranks than it "
        "has GPUs, or the program names one that CUDA_VISIBLE_DEVICES has hidden. The GPUs that "
        "this variable leaves are numbered from 0 again.",
};
