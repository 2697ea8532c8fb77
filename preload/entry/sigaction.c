/* The hooks that keep our handler of crashes out of the program's sight. */
#include "preload/ending/dispositions.h"
#include "preload/entry/hook.h"

LIBC_HOOK(int, sigaction, int number, const struct sigaction *action, struct sigaction *before)
{
    int result = NEXT(sigaction)(number, action, before);
    if (result == 0 && before)
        disposition_hide(number, before);
    if (result == 0 && action)
        disposition_changed(number);
    return result;
}

#define SIGNAL(name)                                                                               \
    LIBC_HOOK(sighandler_t, name, int number, sighandler_t handler)                                \
    {                                                                                              \
        struct sigaction before = {.sa_handler = NEXT(name)(number, handler)};                     \
        disposition_hide(number, &before);                                                         \
        disposition_changed(number);                                                               \
        return before.sa_handler;                                                                  \
    }
SIGNAL(signal)
SIGNAL(bsd_signal)
SIGNAL(ssignal)
SIGNAL(sysv_signal)
SIGNAL(__sysv_signal)
SIGNAL(sigset)
