/* Parts of Linux's interface that are newer than the headers against which the wheel is built. */
#ifndef REPORT_TRIAL_SYSTEM_KERNEL_H
#define REPORT_TRIAL_SYSTEM_KERNEL_H

#include <linux/seccomp.h>
#include <stdint.h>
#include <sys/ioctl.h>

#ifdef __x86_64__
enum { CALL_RENAMEAT2 = 316, CALL_SECCOMP = 317 };
#define OWN_ARCHITECTURE 0xc000003eU
#else
enum { CALL_RENAMEAT2 = 276, CALL_SECCOMP = 277 };
#define OWN_ARCHITECTURE 0xc00000b7U
#endif
enum { CALL_OPENAT2 = 437, CALL_FCHMODAT2 = 452 };

enum {
    INSTALL_FILTER = 1,
    FILTER_KEEPS_SPEED = 1 << 2, /* older kernels would turn speculation off */
    FILTER_HAS_LISTENER = 1 << 3,
    FILTER_WAITS_KILLABLY = 1 << 5, /* from Linux 5.19: no signal makes a held call fail */
    FILTER_HOLDS_CALL = 0x7fc00000,
    ANSWER_GOES_AHEAD = 1,
    OVERLAY_FILE_SYSTEM = 0x794c7630,
};

struct held_call {
    uint64_t id;
    uint32_t pid, flags;
    struct seccomp_data data;
};

struct held_call_answer {
    uint64_t id;
    int64_t value;
    int32_t error;
    uint32_t flags;
};

#define RECEIVE_HELD_CALL _IOWR('!', 0, struct held_call)
#define ANSWER_HELD_CALL _IOWR('!', 1, struct held_call_answer)
#define CLONE_FILE _IOW(0x94, 9, int)

#endif
