/* The prctl hook. A seccomp filter lists the system calls that the program needs, and may kill it
 * for any of ours. So the library stops before one that could is installed. */
#include "preload/base/address.h"
#include "preload/base/real.h"
#include "preload/entry/lifetime.h"
#include "preload/loader/object.h"
#include "preload/record/process.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* One that only refuses calls does no harm: the library takes any of its own to be liable to fail.
 */
static bool filter_may_kill(const struct sock_fprog *filter)
{
    if (!address_is_readable(filter) || !filter->len || !address_is_readable(filter->filter) ||
        !address_is_readable(&filter->filter[filter->len - 1]))
        return false;
    for (const struct sock_filter *step = filter->filter; step < filter->filter + filter->len;
         step++) {
        unsigned action = step->k & ~SECCOMP_RET_DATA;
        if (BPF_CLASS(step->code) == BPF_RET &&
            (BPF_RVAL(step->code) != BPF_K ||
             (action != SECCOMP_RET_ALLOW && action != SECCOMP_RET_ERRNO)))
            return true;
    }
    return false;
}

static bool makes_raw_calls(const void *code)
{
    static const char name[] = "syscall";
    struct link_map *map = NULL;
    if (!real.dladdr1 || !real.dladdr1(code, &(Dl_info){0}, (void **)&map, RTLD_DL_LINKMAP) || !map)
        return true;
    struct object object;
    object_from_map(&object, map);
    const ElfW(Dyn) *size = object_dynamic_entry(&object, DT_STRSZ);
    return !object.strings || !size || memmem(object.strings, size->d_un.d_val, name, sizeof name);
}

/* libseccomp installs its filter by a system call that we cannot see, but must first give up new
 * privileges. */
static bool leads_to_filter(int option, const unsigned long *arguments, const void *caller)
{
    if (option == PR_SET_SECCOMP)
        return (int)arguments[0] == SECCOMP_MODE_STRICT ||
               filter_may_kill((const void *)arguments[1]);
    return option == PR_SET_NO_NEW_PRIVS && makes_raw_calls(caller);
}

EXPORTED int prctl(int option, ...)
{
    unsigned long arguments[4];
    va_list given;
    va_start(given, option);
    for (size_t i = 0; i < 4; i++)
        arguments[i] = va_arg(given, unsigned long);
    va_end(given);

    int saved = errno;
    if (!process_is_sandboxed() && leads_to_filter(option, arguments, __builtin_return_address(0)))
        lifetime_enter_sandbox();
    errno = saved;
    /* An allocator may call this as it starts, when nothing can be looked up yet. */
    int (*next)(int, ...) = real.prctl;
    return next ? next(option, arguments[0], arguments[1], arguments[2], arguments[3])
                : (int)syscall(SYS_prctl, option, arguments[0], arguments[1], arguments[2],
                               arguments[3]);
}
