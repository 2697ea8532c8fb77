#include "preload/gpu/hook.h"

#include "tracer/gpu/catalog.h"

#include <string.h>

const struct hook hooks[] = {
#define HOOK(name, provider, kind, when, shape)                                                    \
    {#name, PROVIDER_##provider, CALL_##kind, WHEN_##when, shape},
#include "preload/gpu/hooks.def"
    {0},
};

static const struct {
    const char *stems[2];
    const char *compiler;
} providers[] = {
    [PROVIDER_DRIVER] = {{"libcuda"}, NULL},
    [PROVIDER_DRIVER_COMPILER] = {{"libnvidia-ptxjitcompiler"}, NULL},
    [PROVIDER_RUNTIME] = {{"libcudart"}, NULL},
    [PROVIDER_CUBLAS] = {{"libcublas"}, NULL},
    [PROVIDER_CUBLASLT] = {{"libcublasLt"}, NULL},
    [PROVIDER_CUDNN] = {{"libcudnn"}, NULL},
    [PROVIDER_CUFFT] = {{"libcufft"}, NULL},
    [PROVIDER_CURAND] = {{"libcurand"}, NULL},
    [PROVIDER_CUSOLVER] = {{"libcusolver"}, NULL},
    [PROVIDER_CUSPARSE] = {{"libcusparse"}, NULL},
    [PROVIDER_NVML] = {{"libnvidia-ml"}, NULL},
    [PROVIDER_NCCL] = {{"libnccl"}, NULL},
    [PROVIDER_NVRTC] = {{"libnvrtc", "libnvrtc.alt"}, "NVRTC"},
    [PROVIDER_NVJITLINK] = {{"libnvJitLink"}, "nvJitLink"},
    [PROVIDER_NVVM] = {{"libnvvm"}, "NVVM"},
    [PROVIDER_OPENCL] = {{"libOpenCL"}, "OpenCL"},
    [PROVIDER_HIP] = {{"libamdhip64"}, NULL},
    [PROVIDER_HIPRTC] = {{"libhiprtc", "libamdhip64"}, "hiprtc"},
    [PROVIDER_PTX_COMPILER] = {{NULL}, "nvPTXCompiler"},
};

/* What follows `prefix` in `text`, or NULL. */
static const char *after(const char *text, const char *prefix)
{
    while (*prefix && *text == *prefix)
        text++, prefix++;
    return *prefix ? NULL : text;
}

const struct hook *hook_find(const char *symbol)
{
    if (!hook_may_exist(symbol))
        return NULL;
    bool has_release = after(symbol, "__nvJitLink");
    for (const struct hook *hook = hooks; hook->name; hook++) {
        const char *rest = after(has_release ? symbol + 2 : symbol, hook->name);
        const char *end = rest ? after(rest, "_ptsz") : NULL;
        if (rest && (has_release ? *rest == '_' : !*(end ? end : rest)))
            return hook;
    }
    return NULL;
}

int hook_argument(const struct hook *hook, const char *letters)
{
    const char *found = hook->shape ? strpbrk(hook->shape, letters) : NULL;
    return found ? (int)(found - hook->shape) : -1;
}

bool hook_registers_code(const struct hook *hook)
{
    return after(hook->name, "__cudaRegister");
}

bool hook_loads_library(const struct hook *hook)
{
    return after(hook->name, "cuLibraryLoad");
}

const char *hook_compiler(const struct hook *hook)
{
    return providers[hook->provider].compiler;
}

static unsigned providers_called(const char *library)
{
    struct library_name name;
    unsigned found = 0;
    if (!library || !library_name_parse(library, &name))
        return 0;
    for (unsigned i = 0; i < sizeof providers / sizeof *providers; i++)
        for (size_t j = 0; j < 2 && providers[i].stems[j]; j++)
            if (after(name.stem, providers[i].stems[j]) == name.stem + name.stem_length)
                found |= 1U << i;
    return found;
}

unsigned providers_of(const char *path, const char *soname)
{
    return providers_called(soname) | providers_called(path);
}
