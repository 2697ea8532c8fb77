/* Start-up, devices and contexts. */
#include "tests/standin/standin.h"

#include <stdio.h>
#include <string.h>

#define MAX_DEVICES 8

struct CUctx_st {
    CUdevice device;
    int sm;
};

static struct CUctx_st contexts[MAX_DEVICES];
static int device_count;
static bool any_context;
static _Thread_local CUcontext current;

bool driver_started(void)
{
    return device_count > 0;
}

bool context_exists(void)
{
    return any_context;
}

int current_sm(void)
{
    return (current ? current : contexts)->sm;
}

bool loading_is_lazy(void)
{
    const char *mode = getenv("CUDA_MODULE_LOADING");
    return mode ? !strcmp(mode, "LAZY") : setting("STANDIN_API", 12090) >= 12020;
}

static CUresult device_check(CUdevice device)
{
    if (!driver_started())
        return CUDA_ERROR_NOT_INITIALIZED;
    return device >= 0 && device < device_count ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuInit(unsigned flags)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    bool hidden = visible && (!*visible || *visible == '-');
    CUresult result = setting("STANDIN_INIT", hidden ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS);
    if (flags || result)
        return flags ? CUDA_ERROR_INVALID_VALUE : result;
    int count = 0;
    char *list = getenv("STANDIN_SM");
    list = list ? list : "86";
    do
        contexts[count] = (struct CUctx_st){count, (int)strtol(list, &list, 10)};
    while (++count < MAX_DEVICES && *list++ == ',');
    device_count = count;
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version)
{
    *version = (int)setting("STANDIN_API", 12090);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
    *count = device_count;
    return device_check(0);
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    *device = ordinal;
    return device_check(ordinal);
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device)
{
    const char *chosen = getenv("STANDIN_GPU");
    snprintf(name, size, "%s", chosen ? chosen : "NVIDIA GeForce RTX 3090");
    return device_check(device);
}

CUresult cuDeviceGetPCIBusId(char *id, int size, CUdevice device)
{
    snprintf(id, size, "0000:%02x:00.0", device + 1);
    return device_check(device);
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device)
{
    *bytes = (size_t)24 << 30;
    return device_check(device);
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    static const int values[CU_DEVICE_ATTRIBUTE_MAX] = {
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = 1024,
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR] = 1536,
        [CU_DEVICE_ATTRIBUTE_WARP_SIZE] = 32,
        [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 82,
        [CU_DEVICE_ATTRIBUTE_CLOCK_RATE] = 1695000,
        [CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE] = 9751000,
        [CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH] = 384,
    };
    if (device_check(device))
        return device_check(device);
    if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
        *value = contexts[device].sm / 10;
    else if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
        *value = contexts[device].sm % 10;
    else
        *value = attribute < CU_DEVICE_ATTRIBUTE_MAX ? values[attribute] : 0;
    return CUDA_SUCCESS;
}

CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device)
{
    cuDeviceGetAttribute(major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    return cuDeviceGetAttribute(minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    if (device_check(device))
        return device_check(device);
    *context = &contexts[device];
    any_context = true;
    return libraries_enter_context();
}

CUresult cuCtxCreate(CUcontext *context, unsigned flags, CUdevice device)
{
    (void)flags;
    CUresult result = cuDevicePrimaryCtxRetain(context, device);
    return result ? result : cuCtxSetCurrent(*context);
}

CUresult cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *parameters, unsigned flags,
                        CUdevice device)
{
    (void)parameters;
    return cuCtxCreate(context, flags, device);
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    current = context;
    return device_check(0);
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    *context = current;
    return device_check(0);
}

CUresult cuCtxGetDevice(CUdevice *device)
{
    if (!current)
        return CUDA_ERROR_INVALID_CONTEXT;
    *device = current->device;
    return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    if (!current)
        return CUDA_ERROR_INVALID_CONTEXT;
    *total_bytes = (size_t)24576 << 20;
    *free_bytes = (size_t)setting("STANDIN_FREE_MB", 24000) << 20;
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void)
{
    return current ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}
