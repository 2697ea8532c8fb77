/* The dladdr hooks. Programs find a library's folder by asking where one of its functions lies, and
 * a trampoline or a hook has to pass for the function that it stands for. */
#include "preload/base/real.h"
#include "preload/gpu/wrapping.h"
#include "preload/loader/mapped.h"

/* The function that one of our exported hooks stands in front of, or NULL for any other address. */
static const void *hooked_function(const void *address, const Dl_info *info)
{
    Dl_info own;
    void *unused;
    bool is_hook = info->dli_saddr == address && info->dli_sname &&
                   real.dladdr1((const void *)hooked_function, &own, &unused, 0) &&
                   own.dli_fbase == info->dli_fbase;
    return is_hook ? mapped_next(info->dli_sname) : NULL;
}

static int describe(const void *address, Dl_info *info, void **extra, int flags)
{
    real_resolve();
    const struct wrapper *wrapper = wrapper_at(address);
    const void *function = wrapper ? wrapper->real : NULL;
    int found = real.dladdr1(function ? function : address, info, extra, flags);
    if (found && !wrapper && (function = hooked_function(address, info)))
        found = real.dladdr1(function, info, extra, flags);
    if (found && function && info->dli_saddr == function)
        info->dli_saddr = (void *)(wrapper ? wrapper->trampoline : address);
    return found;
}

EXPORTED int dladdr1(const void *address, Dl_info *info, void **extra, int flags)
{
    return describe(address, info, extra, flags);
}

EXPORTED int dladdr(const void *address, Dl_info *info)
{
    void *unused;
    return describe(address, info, &unused, 0);
}
