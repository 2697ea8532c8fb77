/* printf and its like. C cannot pass a variable list of arguments on, and a jump can. */
#include "preload/arch/assembly.h"
#include "preload/entry/streams.h"

.macro jump name
begin \name
#if defined(__x86_64__)
    jmp *target_of_\name(%rip)
#else
    adrp x16, target_of_\name
    ldr x16, [x16, :lo12:target_of_\name]
    br x16
#endif
end \name
.endm

#define JUMP(name) jump name;
VARIADIC_HOOKS(JUMP)
