#include "report/diagnose/rules/base/rule.h"

/* Its findings come from the topics of knowledge/failures/, by way of causes/. */
const struct rule rule_rank_setup = {
    .id = "rank-setup",
    .layer = LAYER_CODE,
    .with_or_without_gpu = true,
    .summary = "The ranks of a job could not be joined",
    .explanation =
        "Rank 0 listens on a port, and the others connect to it. NCCL or Gloo then connects all of "
        "them, through shared memory and a network interface. The report names the process that "
        "has the port, and checks the interfaces, /dev/shm, the limit on locked memory and the "
        "number of GPUs. It sends nothing over the network, so it cannot see a firewall.\nNCCL's "
        "own errors say little. With NCCL_DEBUG=WARN it prints the reason, and the report then "
        "starts from that.",
};
