#include "report/diagnose/rules/base/rule.h"

/* Its findings come from the topics of knowledge/failures/, by way of causes/. */
const struct rule rule_host_memory = {
    .id = "host-memory",
    .layer = LAYER_CODE,
    .with_or_without_gpu = true,
    .summary = "The job was killed, or was refused memory on the host",
    .explanation =
        "When the machine or the job's cgroup runs out of memory, the kernel kills a process with "
        "SIGKILL, and that process can say nothing. cudatrace run reads the kernel's count of such "
        "kills before and after the job. With the library alone there is no count, and the report "
        "lists the candidates.\nSchedulers, systemd-oomd and timeouts send the same signal, and "
        "the kernel does not count theirs.",
};
