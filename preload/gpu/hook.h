/* The table of wrapped functions, whose rows are in hooks.def. */
#ifndef PRELOAD_GPU_HOOK_H
#define PRELOAD_GPU_HOOK_H

#include "tracer/format/event.h"

#include <stdbool.h>

/* Who must define a function. Frameworks export the same names for stubs of their own. */
enum provider {
    PROVIDER_DRIVER,
    PROVIDER_DRIVER_COMPILER,
    PROVIDER_RUNTIME,
    PROVIDER_CUBLAS,
    PROVIDER_CUBLASLT,
    PROVIDER_CUDNN,
    PROVIDER_CUFFT,
    PROVIDER_CURAND,
    PROVIDER_CUSOLVER,
    PROVIDER_CUSPARSE,
    PROVIDER_NVML,
    PROVIDER_NCCL,
    PROVIDER_NVRTC,
    PROVIDER_NVJITLINK,
    PROVIDER_NVVM,
    PROVIDER_OPENCL,
    PROVIDER_HIP,
    PROVIDER_HIPRTC,
    PROVIDER_PTX_COMPILER, /* a static library, and so any file */
};

/* Which calls are timed. */
enum when {
    WHEN_NEVER, /* only what the call gives back is wanted */
    WHEN_ALWAYS,
    WHEN_ONCE,       /* until one of its library's calls has succeeded */
    WHEN_ONCE_EACH,  /* until it has succeeded with this kernel or device: argument 0 or 1 */
    WHEN_FIRST,      /* as WHEN_ONCE, and after that those that fail are recorded with no time */
    WHEN_FIRST_EACH, /* as WHEN_FIRST, for each handle or device and name, and anew after a load */
};

struct hook {
    const char *name;
    enum provider provider;
    enum call_kind kind;
    enum when when;
    const char *shape;
};

extern const struct hook hooks[]; /* the last has no name */

/* Every dlsym and every import comes this way, so most names must be turned away at once. */
static inline bool hook_may_exist(const char *symbol)
{
    if (symbol[0] == '_' && symbol[1] == '_')
        symbol += 2;
    return (symbol[0] == 'c' && (symbol[1] == 'u' || symbol[1] == 'l')) ||
           (symbol[0] == 'n' && (symbol[1] == 'v' || symbol[1] == 'c')) ||
           (symbol[0] == 'h' && symbol[1] == 'i');
}

/* Calls no function, not even libc's: see gpu_may_hook. */
const struct hook *hook_find(const char *symbol);

/* The position of the first argument that has one of these letters, or -1. */
int hook_argument(const struct hook *hook, const char *letters);

bool hook_registers_code(const struct hook *hook);

/* Unlike a module, a library belongs to every context, present and future. */
bool hook_loads_library(const struct hook *hook);

const char *hook_compiler(const struct hook *hook); /* NULL unless it is a compiler's */

/* A bit for each provider that a file of these names is. */
unsigned providers_of(const char *path, const char *soname);

#endif
