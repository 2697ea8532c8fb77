#include "report/watch/process/thread_wait.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

#include "report/watch/process/procfs.h"
#include "report/watch/process/remote.h"

enum { MOST_DESCRIPTORS = 16, IN_NO_CALL = -1 };

enum call_use {
    USE_OTHER,
    USE_READS,      /* the descriptor that is its first argument */
    USE_DESCRIPTOR, /* does something else with that */
    USE_SENDS_FILE, /* reads the one that is its second */
    USE_POLLS,      /* an array of descriptors, and their count */
    USE_SELECTS,
    USE_EPOLLS,
    USE_FILES,
    USE_SLEEPS,
    USE_CHILD,
};

/* clang-format off */
static const struct {
    long number;
    enum call_use use;
} calls[] = {
    {SYS_read, USE_READS}, {SYS_pread64, USE_READS}, {SYS_readv, USE_READS},
    {SYS_preadv, USE_READS}, {SYS_preadv2, USE_READS}, {SYS_copy_file_range, USE_READS},
    {SYS_splice, USE_READS}, {SYS_readahead, USE_READS}, {SYS_sendfile, USE_SENDS_FILE},
    {SYS_write, USE_DESCRIPTOR}, {SYS_pwrite64, USE_DESCRIPTOR}, {SYS_writev, USE_DESCRIPTOR},
    {SYS_connect, USE_DESCRIPTOR}, {SYS_recvfrom, USE_DESCRIPTOR}, {SYS_recvmsg, USE_DESCRIPTOR},
    {SYS_sendto, USE_DESCRIPTOR}, {SYS_sendmsg, USE_DESCRIPTOR},
    {SYS_ppoll, USE_POLLS}, {SYS_pselect6, USE_SELECTS}, {SYS_epoll_pwait, USE_EPOLLS},
    {SYS_openat, USE_FILES}, {SYS_newfstatat, USE_FILES}, {SYS_statx, USE_FILES},
    {SYS_fstat, USE_FILES}, {SYS_getdents64, USE_FILES}, {SYS_readlinkat, USE_FILES},
    {SYS_faccessat, USE_FILES}, {SYS_fsync, USE_FILES}, {SYS_fdatasync, USE_FILES},
    {SYS_nanosleep, USE_SLEEPS}, {SYS_clock_nanosleep, USE_SLEEPS},
    {SYS_wait4, USE_CHILD}, {SYS_waitid, USE_CHILD}, {SYS_clone, USE_CHILD},
#ifdef SYS_poll /* Newer processors lack the older calls. */
    {SYS_poll, USE_POLLS}, {SYS_select, USE_SELECTS}, {SYS_epoll_wait, USE_EPOLLS},
    {SYS_open, USE_FILES}, {SYS_stat, USE_FILES}, {SYS_lstat, USE_FILES}, {SYS_access, USE_FILES},
    {SYS_readlink, USE_FILES}, {SYS_vfork, USE_CHILD},
#endif
};
/* clang-format on */

static enum call_use use_of(long number)
{
    for (size_t i = 0; i < COUNT(calls); i++)
        if (calls[i].number == number)
            return calls[i].use;
    return USE_OTHER;
}

static void descriptor_take(struct thread_wait *wait, int pid, int descriptor, bool reads)
{
    const char *target = procfs_link(pid, text_format("fd/%d", descriptor));
    if (text_starts(target, "socket:["))
        *LIST_ADD(wait->sockets) = strtoull(target + strlen("socket:["), NULL, 10);
    bool has_path = text_starts(target, "/") && !text_starts(target, "/dev/");
    if (wait->sockets.count) {
        wait->state = THREAD_SOCKET;
    } else if (text_starts(target, "pipe:[") ||
               (has_path && S_ISFIFO(procfs_descriptor(pid, descriptor).stx_mode))) {
        wait->state = THREAD_PROCESS;
    } else if (has_path) {
        wait->state = THREAD_DISK;
        wait->file = reads ? target : NULL;
        wait->descriptor = descriptor;
    }
}

static size_t memory_copy(int pid, uint64_t address, void *bytes, size_t size)
{
    struct remote remote;
    if (!address || !remote_open(&remote, pid))
        return 0;
    bool whole = remote_read(&remote, address, bytes, size);
    remote_close(&remote);
    return whole ? size : 0;
}

static void polled_take(struct thread_wait *wait, int pid, uint64_t array, uint64_t count)
{
    struct pollfd polled[MOST_DESCRIPTORS];
    count = count < COUNT(polled) ? count : COUNT(polled);
    count = memory_copy(pid, array, polled, count * sizeof *polled) / sizeof *polled;
    for (size_t i = 0; i < count; i++)
        descriptor_take(wait, pid, polled[i].fd, false);
}

static void selected_take(struct thread_wait *wait, int pid, uint64_t count, uint64_t set)
{
    uint8_t bits[FD_SETSIZE / 8];
    count = count < FD_SETSIZE ? count : FD_SETSIZE;
    if (!memory_copy(pid, set, bits, (count + 7) / 8))
        return;
    for (unsigned i = 0, taken = 0; i < count && taken < MOST_DESCRIPTORS; i++)
        if (bits[i / 8] >> i % 8 & 1) {
            descriptor_take(wait, pid, (int)i, false);
            taken++;
        }
}

static void epolled_take(struct thread_wait *wait, int pid, int descriptor)
{
    struct buffer about = procfs_read(pid, text_format("fdinfo/%d", descriptor));
    const char *at = buffer_text(&about);
    for (int taken = 0; taken < MOST_DESCRIPTORS && (at = strstr(at, "\ntfd:")); taken++) {
        at += strlen("\ntfd:");
        descriptor_take(wait, pid, (int)strtol(at, NULL, 10), false);
    }
}

static char state_letter(int pid, int tid)
{
    struct buffer line = procfs_read(pid, text_format("task/%d/stat", tid));
    const char *closing = strrchr(buffer_text(&line), ')');
    return *(closing && closing[1] ? closing + 2 : "?");
}

static enum thread_state state_by_letter(char letter)
{
    return letter == 'R'   ? THREAD_COMPUTING
           : letter == 'D' ? THREAD_DISK
           : letter == '?' ? THREAD_UNKNOWN
                           : THREAD_WAITING;
}

static void call_take(struct thread_wait *wait, int pid, long number, const uint64_t *arguments)
{
    enum call_use use = use_of(number);
    switch (use) {
    case USE_READS:
    case USE_DESCRIPTOR:
    case USE_SENDS_FILE:
        descriptor_take(wait, pid, (int)arguments[use == USE_SENDS_FILE], use != USE_DESCRIPTOR);
        break;
    case USE_POLLS:
        wait->state = arguments[1] ? THREAD_WAITING : THREAD_SLEEPING;
        polled_take(wait, pid, arguments[0], arguments[1]);
        break;
    case USE_SELECTS: /* Before 3.11, Python sleeps by selecting among none. */
        wait->state = arguments[0] ? THREAD_WAITING : THREAD_SLEEPING;
        selected_take(wait, pid, arguments[0], arguments[1]);
        selected_take(wait, pid, arguments[0], arguments[2]);
        break;
    case USE_EPOLLS:
        wait->in_event_loop = true;
        epolled_take(wait, pid, (int)arguments[0]);
        break;
    case USE_FILES:
        wait->state = THREAD_DISK;
        break;
    case USE_SLEEPS:
        wait->state = THREAD_SLEEPING;
        break;
    case USE_CHILD:
        wait->state = THREAD_PROCESS;
        break;
    default:
        if (number != SYS_futex)
            wait->state = state_by_letter(state_letter(pid, wait->tid));
        /* A GPU's driver holds its callers as a disk does. */
        if (number == SYS_ioctl && wait->state == THREAD_DISK)
            wait->state = THREAD_WAITING;
    }
}

struct thread_wait thread_wait_read(int pid, int tid)
{
    struct thread_wait wait = {THREAD_WAITING, .tid = tid};
    struct buffer line = procfs_read(pid, text_format("task/%d/syscall", tid));
    /* Sandboxes such as gVisor have no such file. */
    if (!line.length || text_starts(line.bytes, "running")) {
        wait.state = line.length ? THREAD_COMPUTING : state_by_letter(state_letter(pid, tid));
        return wait;
    }
    char *at;
    long number = strtol(line.bytes, &at, 10);
    uint64_t arguments[3];
    for (size_t i = 0; i < COUNT(arguments); i++)
        arguments[i] = strtoull(at, &at, 16);
    if (number != IN_NO_CALL) {
        call_take(&wait, pid, number, arguments);
    } else if (!strchr("TtZX?", state_letter(pid, tid))) {
        wait.state = THREAD_DISK;
        wait.faults = true;
    }
    return wait;
}
