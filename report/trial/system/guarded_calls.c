#include "report/trial/system/guarded_calls.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>

#include "report/base/list.h"
#include "report/trial/system/kernel.h"

#define NONE NO_ARGUMENT
static const struct guarded_call calls[] = {
    {SYS_openat, CHANGES_FILE, 0, 1, 2},         {SYS_truncate, CHANGES_FILE, NONE, 0, NONE},
    {SYS_fchmodat, CHANGES_FILE, 0, 1, NONE},    {CALL_FCHMODAT2, CHANGES_FILE, 0, 1, NONE},
    {SYS_fchmod, CHANGES_FILE, 0, NONE, NONE},   {SYS_fchownat, CHANGES_FILE, 0, 1, NONE},
    {SYS_fchown, CHANGES_FILE, 0, NONE, NONE},   {SYS_utimensat, CHANGES_FILE, 0, 1, NONE},
    {SYS_setxattr, CHANGES_FILE, NONE, 0, NONE}, {SYS_unlinkat, CHANGES_NAME, 0, 1, NONE},
    {SYS_mkdirat, CHANGES_NAME, 0, 1, NONE},     {SYS_renameat, CHANGES_NAME, 0, 1, NONE},
    {SYS_renameat, CHANGES_NAME, 2, 3, NONE},    {CALL_RENAMEAT2, CHANGES_NAME, 0, 1, NONE},
    {CALL_RENAMEAT2, CHANGES_NAME, 2, 3, NONE},  {SYS_linkat, CHANGES_NAME, 2, 3, NONE},
    {SYS_symlinkat, CHANGES_NAME, 1, 2, NONE},
#ifdef __x86_64__
    {SYS_open, CHANGES_FILE, NONE, 0, 1},        {SYS_creat, CHANGES_FILE, NONE, 0, NONE},
    {SYS_chmod, CHANGES_FILE, NONE, 0, NONE},    {SYS_chown, CHANGES_FILE, NONE, 0, NONE},
    {SYS_lchown, CHANGES_FILE, NONE, 0, NONE},   {SYS_utime, CHANGES_FILE, NONE, 0, NONE},
    {SYS_utimes, CHANGES_FILE, NONE, 0, NONE},   {SYS_unlink, CHANGES_NAME, NONE, 0, NONE},
    {SYS_mkdir, CHANGES_NAME, NONE, 0, NONE},    {SYS_rmdir, CHANGES_NAME, NONE, 0, NONE},
    {SYS_rename, CHANGES_NAME, NONE, 0, NONE},   {SYS_rename, CHANGES_NAME, NONE, 1, NONE},
    {SYS_link, CHANGES_NAME, NONE, 1, NONE},     {SYS_symlink, CHANGES_NAME, NONE, 1, NONE},
#endif
};

const struct guarded_call *guarded_call_next(int number, const struct guarded_call *previous)
{
    for (size_t i = previous ? (size_t)(previous - calls) + 1 : 0; i < COUNT(calls); i++)
        if (calls[i].number == number)
            return &calls[i];
    return NULL;
}

typedef LIST(struct sock_filter) instruction_list;

static void emit(instruction_list *program, int code, size_t value, int if_so, int if_not)
{
    *LIST_ADD(*program) = (struct sock_filter)BPF_JUMP(code, value, if_so, if_not);
}

static void call_emit(instruction_list *program, const struct guarded_call *call)
{
    bool has_flags = call->flags != NO_ARGUMENT;
    emit(program, BPF_JMP | BPF_JEQ, call->number, 0, has_flags ? 4 : 1);
    if (has_flags) {
        emit(program, BPF_LD | BPF_ABS, offsetof(struct seccomp_data, args[call->flags]), 0, 0);
        emit(program, BPF_JMP | BPF_JSET, O_WRONLY | O_RDWR | O_TRUNC | O_CREAT, 1, 0);
        emit(program, BPF_RET, SECCOMP_RET_ALLOW, 0, 0);
    }
    emit(program, BPF_RET, FILTER_HOLDS_CALL, 0, 0);
}

struct sock_fprog guarded_calls_filter(void)
{
    instruction_list program = {0};
    emit(&program, BPF_LD | BPF_ABS, offsetof(struct seccomp_data, arch), 0, 0);
    emit(&program, BPF_JMP | BPF_JEQ, OWN_ARCHITECTURE, 1, 0);
    emit(&program, BPF_RET, SECCOMP_RET_ALLOW, 0, 0);
    emit(&program, BPF_LD | BPF_ABS, offsetof(struct seccomp_data, nr), 0, 0);
    /* A filter cannot read the flags of openat2, and its callers all fall back on openat. */
    emit(&program, BPF_JMP | BPF_JEQ, CALL_OPENAT2, 0, 1);
    emit(&program, BPF_RET, SECCOMP_RET_ERRNO | ENOSYS, 0, 0);
    for (size_t i = 0; i < COUNT(calls); i++)
        call_emit(&program, &calls[i]);
    emit(&program, BPF_RET, SECCOMP_RET_ALLOW, 0, 0);
    return (struct sock_fprog){program.count, program.items};
}
