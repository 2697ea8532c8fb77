#include "report/diagnose/rules/base/rule.h"

/* Its findings come from the topics of knowledge/failures/, by way of causes/. */
const struct rule rule_system_limit = {
    .id = "system-limit",
    .layer = LAYER_CODE,
    .with_or_without_gpu = true,
    .summary = "The job met a limit of its container, its shell or its scheduler",
    .explanation =
        "NCCL and PyTorch's data loaders pass data through /dev/shm, of which Docker gives 64 MB "
        "unless it is told otherwise. InfiniBand needs to lock memory. The limits on open files, "
        "on threads and on a cluster job's time are of the same kind.\nThe limits in the report "
        "are those of cudatrace itself. Under cudatrace run the job starts with the same ones.",
};
