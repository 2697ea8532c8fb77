/* The part of NVML that tells who uses a GPU. No wheel holds its header, so the types are spelt
 * out. */
#include "tests/standin/standin.h"

#include <stdint.h>
#include <stdio.h>

struct memory {
    uint64_t total, free, used;
};
struct process {
    unsigned pid;
    uint64_t bytes;
    unsigned gpu_instance, compute_instance;
};

/* A handle is the address of a GPU's own byte. */
static char gpus[8];

int nvmlInit_v2(void);
int nvmlDeviceGetCount_v2(unsigned *count);
int nvmlDeviceGetHandleByIndex_v2(unsigned index, char **gpu);
int nvmlDeviceGetUUID(const char *gpu, char *uuid, unsigned size);
int nvmlDeviceGetComputeMode(const char *gpu, int *mode);
int nvmlDeviceGetMemoryInfo(const char *gpu, struct memory *memory);
int nvmlDeviceGetComputeRunningProcesses_v3(const char *gpu, unsigned *count, struct process *list);

static uint64_t held_bytes(const char *gpu)
{
    return gpu == gpus ? (uint64_t)setting("STANDIN_HELD_MB", 0) * 1000000 : 0;
}

int nvmlInit_v2(void)
{
    return 0;
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = 1;
    for (const char *list = getenv("STANDIN_SM"); list && *list && *count < sizeof gpus; list++)
        *count += *list == ',';
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, char **gpu)
{
    *gpu = &gpus[index % sizeof gpus];
    return 0;
}

int nvmlDeviceGetUUID(const char *gpu, char *uuid, unsigned size)
{
    snprintf(uuid, size, "GPU-0000000%d-stand-in", (int)(gpu - gpus));
    return 0;
}

int nvmlDeviceGetComputeMode(const char *gpu, int *mode)
{
    (void)gpu;
    *mode = (int)setting("STANDIN_MODE", 0);
    return 0;
}

int nvmlDeviceGetMemoryInfo(const char *gpu, struct memory *memory)
{
    uint64_t total = (uint64_t)24 << 30;
    *memory = (struct memory){total, total - held_bytes(gpu), held_bytes(gpu)};
    return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v3(const char *gpu, unsigned *count, struct process *list)
{
    *list = (struct process){(unsigned)setting("STANDIN_HOLDER", 0), .bytes = held_bytes(gpu)};
    *count = list->pid && gpu == gpus;
    return 0;
}
