/* Brings the headers of glibc 2.17 up to what the command uses. A build against an old glibc
 * includes this before each file. */
#ifndef REPORT_BASE_OLD_GLIBC_H
#define REPORT_BASE_OLD_GLIBC_H

/* Before 2.24 these two take the tag `wait` for a union of their own. */
#define wait old_glibc_wait
#include <stdlib.h>
#include <sys/wait.h>
#undef wait
pid_t wait(int *status);

#include <fcntl.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#ifdef __x86_64__
#define CALL_NUMBER(on_x86_64, on_aarch64) on_x86_64
#else
#define CALL_NUMBER(on_x86_64, on_aarch64) on_aarch64
#endif
#ifndef SYS_copy_file_range
#define SYS_copy_file_range CALL_NUMBER(326, 285)
#endif
#ifndef SYS_preadv2
#define SYS_preadv2 CALL_NUMBER(327, 286)
#endif
#ifndef SYS_statx
#define SYS_statx CALL_NUMBER(332, 291)
#endif

#ifndef STATX_SIZE
enum { STATX_TYPE = 0x1, STATX_MTIME = 0x40, STATX_SIZE = 0x200, AT_STATX_DONT_SYNC = 0x4000 };

/* The kernel's 256 bytes, with names for the members that we read. */
struct statx {
    char before_mode[28];
    uint16_t stx_mode;
    char before_size[10];
    uint64_t stx_size;
    char before_time[64];
    struct {
        int64_t tv_sec;
    } stx_mtime;
    char rest[136];
};

int statx(int folder, const char *path, int flags, unsigned mask, struct statx *status);
#endif

#endif
