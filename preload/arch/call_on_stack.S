/* void call_on_stack(void *data, void (*run)(void *data), void *top). An unwinder finds its way
 * back to the caller's stack by the frame pointer. */
#include "preload/arch/assembly.h"

    .hidden call_on_stack
begin call_on_stack
#if defined(__x86_64__)
    PUSH(%rbp)
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    mov %rdx, %rsp
    call *%rsi
    leave
    .cfi_def_cfa %rsp, 8
    .cfi_restore %rbp
#else
    stp x29, x30, [sp, -16]!
    .cfi_def_cfa_offset 16
    .cfi_offset x29, -16
    .cfi_offset x30, -8
    mov x29, sp
    .cfi_def_cfa_register x29
    mov sp, x2
    blr x1
    mov sp, x29
    ldp x29, x30, [sp], 16
    .cfi_def_cfa sp, 0
    .cfi_restore x29
    .cfi_restore x30
#endif
    ret
end call_on_stack
