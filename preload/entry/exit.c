/* The hooks of the ways to exit. All but the first run no exit handler, and so not ours. */
#include "preload/entry/hook.h"
#include "preload/entry/lifetime.h"

LIBC_HOOK(void, exit, int status)
{
    lifetime_note_call_of_exit();
    NEXT(exit)(status);
}

#define EXIT_AT_ONCE(name)                                                                         \
    LIBC_HOOK(void, name, int status)                                                              \
    {                                                                                              \
        lifetime_exit_at_once(status);                                                             \
        NEXT(name)(status);                                                                        \
    }
EXIT_AT_ONCE(_exit)
EXIT_AT_ONCE(_Exit)
EXIT_AT_ONCE(quick_exit)
