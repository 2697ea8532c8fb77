/* Which GPUs a process had. */
#ifndef REPORT_DIAGNOSE_RULES_CAUSES_GPUS_H
#define REPORT_DIAGNOSE_RULES_CAUSES_GPUS_H

#include "report/diagnose/rules/causes/inquiry.h"

/* Those that CUDA_VISIBLE_DEVICES leaves, in the process's own numbering. Empty if NVML did not
 * say.
 */
typedef LIST(const struct gpu_use *) gpu_use_list;
gpu_use_list inquiry_gpus(const struct inquiry *inquiry);

/* The one that the message names, or else the rank's own, or else the first. It may be NULL. */
const struct gpu_use *inquiry_gpu(const struct inquiry *inquiry);

void finding_say_occupants(struct finding *finding, const struct gpu_use *gpu);

/* Offers an idle GPU, unless a scheduler or the user has chosen the job's GPUs. */
void finding_advise_idle_gpu(struct finding *finding, const struct inquiry *inquiry);

#endif
