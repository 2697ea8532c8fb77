#include "report/diagnose/rules/base/rule.h"

/* Its findings come from the topics of knowledge/failures/, by way of causes/. */
const struct rule rule_gpu_memory = {
    .id = "gpu-memory",
    .layer = LAYER_CODE,
    .with_or_without_gpu = true,
    .summary = "The GPU had too little memory for the job",
    .explanation =
        "An allocation failed, or a library such as cuBLAS found no room to start. Either other "
        "processes hold the memory, or the job needs more than the GPU has. The report tells the "
        "two apart by the figures in the message, by the memory that was free when the call "
        "failed, and by asking NVML who holds the GPU just after the job.\nIn a container the "
        "other processes usually cannot be seen, though their memory can. The report never offers "
        "a command that ends a process.",
};
