#include "report/trial/system/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/trial/system/files.h"
#include "report/trial/system/guarded_calls.h"
#include "report/trial/system/kernel.h"

/* Any other verdict is the error with which the call fails. */
enum { GOES_AHEAD = 0, PRETENDS = -1 };

struct envelope {
    struct msghdr message;
    struct iovec part;
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static struct msghdr *envelope_open(struct envelope *envelope)
{
    *envelope = (struct envelope){.part = {&envelope->byte, 1}};
    envelope->message = (struct msghdr){.msg_iov = &envelope->part,
                                        .msg_iovlen = 1,
                                        .msg_control = envelope->control,
                                        .msg_controllen = sizeof envelope->control};
    return &envelope->message;
}

static int filter_install(void)
{
    struct sock_fprog filter = guarded_calls_filter();
    unsigned flags = FILTER_HAS_LISTENER | FILTER_KEEPS_SPEED;
    long calls = syscall(CALL_SECCOMP, INSTALL_FILTER, flags | FILTER_WAITS_KILLABLY, &filter);
    return (int)(calls >= 0 ? calls : syscall(CALL_SECCOMP, INSTALL_FILTER, flags, &filter));
}

bool guard_enter(int socket)
{
    int calls = filter_install();
    if (calls < 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0)
        calls = filter_install();
    if (calls < 0)
        return false;
    struct envelope envelope;
    struct cmsghdr *header = CMSG_FIRSTHDR(envelope_open(&envelope));
    header->cmsg_len = CMSG_LEN(sizeof calls);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(header), &calls, sizeof calls);
    return sendmsg(socket, &envelope.message, 0) == 1 && close(calls) == 0;
}

int guard_receive(int socket)
{
    struct envelope envelope;
    int calls = -1;
    if (recvmsg(socket, envelope_open(&envelope), MSG_CMSG_CLOEXEC) == 1 &&
        envelope.message.msg_controllen)
        memcpy(&calls, CMSG_DATA((struct cmsghdr *)envelope.control), sizeof calls);
    return calls;
}

/* A read stops at the first piece that is not mapped, so the second starts at a page's edge. */
static bool text_fetch(pid_t pid, uint64_t address, char text[PATH_MAX])
{
    size_t first = PATH_MAX - address % PATH_MAX;
    struct iovec there[] = {{(void *)address, first},
                            {(void *)(address + first), PATH_MAX - first}};
    ssize_t got = process_vm_readv(pid, &(struct iovec){text, PATH_MAX}, 1, there, 2, 0);
    return got > 0 && memchr(text, '\0', (size_t)got);
}

/* The path as the caller means it, with no link resolved but those to where it starts. */
static bool path_fetch(const struct held_call *notice, const struct guarded_call *call,
                       char path[PATH_MAX], bool *by_descriptor)
{
    const __u64 *arguments = notice->data.args;
    char given[PATH_MAX] = "", handle[PATH_MAX], start[PATH_MAX] = "";
    if (call->path != NO_ARGUMENT && arguments[call->path] &&
        !text_fetch((pid_t)notice->pid, arguments[call->path], given))
        return false;
    int folder = call->folder == NO_ARGUMENT ? AT_FDCWD : (int)arguments[call->folder];
    if (folder == AT_FDCWD)
        snprintf(handle, sizeof handle, "/proc/%u/cwd", notice->pid);
    else
        snprintf(handle, sizeof handle, "/proc/%u/fd/%d", notice->pid, folder);
    if (*given != '/' && readlink(handle, start, sizeof start - 1) < 0)
        return false;
    *by_descriptor = !*given;
    return snprintf(path, PATH_MAX, "%s%s%s", start, *start && *given ? "/" : "", given) < PATH_MAX;
}

/* With the links among its folders resolved, but not the last part. */
static bool entry_find(char *path, char entry[PATH_MAX])
{
    char folder[PATH_MAX], *slash;
    while ((slash = strrchr(path, '/')) && slash > path && !slash[1])
        *slash = '\0';
    if (!slash || slash == path)
        return false;
    *slash = '\0';
    bool found = realpath(path, folder);
    *slash = '/';
    return found && snprintf(entry, PATH_MAX, "%s%s", folder, slash) < PATH_MAX;
}

static bool is_closed(const struct guard *guard, const char *path)
{
    if (path_within(path, guard->root))
        return false;
    EACH (closed, guard->closed)
        if (path_within(path, *closed))
            return true;
    return guard->closes_sites &&
           (text_has(path, "/site-packages/") || text_has(path, "/dist-packages/"));
}

/* A link that leads to another file of the copy stays, and that file is the one to part. */
static int file_part(const struct guard *guard, const char *entry, bool by_descriptor, int hops)
{
    struct stat status;
    char target[PATH_MAX] = "", next[PATH_MAX];
    if (hops > _POSIX_SYMLOOP_MAX || stat(entry, &status) != 0 || !S_ISREG(status.st_mode))
        return GOES_AHEAD;
    if (readlink(entry, target, sizeof target - 1) < 0 && status.st_nlink == 1)
        return GOES_AHEAD;
    if (by_descriptor)
        return PRETENDS;
    if (*target && entry_find((char *)path_join(path_folder(entry), target), next) &&
        path_within(next, guard->root))
        return file_part(guard, next, false, hops + 1);
    return realpath(entry, next) && file_replace(next, entry, false) ? GOES_AHEAD : errno;
}

static int verdict_on(const struct guard *guard, const struct held_call *notice,
                      const struct guarded_call *call)
{
    char path[PATH_MAX], entry[PATH_MAX], real[PATH_MAX];
    bool by_descriptor = false;
    if (!path_fetch(notice, call, path, &by_descriptor) || !entry_find(path, entry))
        return GOES_AHEAD;
    if (path_within(entry, guard->root))
        return call->effect == CHANGES_FILE ? file_part(guard, entry, by_descriptor, 0)
                                            : GOES_AHEAD;
    bool followed = call->effect == CHANGES_FILE && realpath(entry, real);
    /* A file that was opened by way of a symbolic link in the copy is the original. */
    return !is_closed(guard, followed ? real : entry) ? GOES_AHEAD
           : by_descriptor                            ? PRETENDS
                                                      : EROFS;
}

void guard_answer(const struct guard *guard, int calls)
{
    struct held_call notice = {0};
    if (ioctl(calls, RECEIVE_HELD_CALL, &notice) != 0)
        return;
    int verdict = GOES_AHEAD;
    const struct guarded_call *call = NULL;
    while (verdict == GOES_AHEAD && (call = guarded_call_next(notice.data.nr, call)))
        verdict = verdict_on(guard, &notice, call);
    struct held_call_answer answer = {
        .id = notice.id,
        .error = verdict > 0 ? -verdict : 0,
        .flags = verdict == GOES_AHEAD ? ANSWER_GOES_AHEAD : 0,
    };
    if (ioctl(calls, ANSWER_HELD_CALL, &answer) != 0 && errno == EINVAL)
        kill((pid_t)notice.pid, SIGKILL); /* This kernel cannot let a held call go ahead. */
}

/* Of two folders that can never be made, the guard must refuse one and the kernel the other. */
bool guard_is_available(void)
{
    int ends[2], status = 0;
    pid_t child = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (child == 0)
        _exit(!(guard_enter(ends[1]) && mkdir("/proc/closed", 0) != 0 && errno == EROFS &&
                mkdir("/proc/open", 0) != 0 && errno != EROFS && errno != ENOSYS));
    if (child < 0)
        return false;
    close(ends[1]);
    int calls = guard_receive(ends[0]);
    struct guard guard = {"/proc/copy", .closed = texts_split("/proc/closed", " ")};
    struct pollfd waiting = {calls, .events = POLLIN};
    while (calls >= 0 && waitpid(child, &status, WNOHANG) == 0)
        if (poll(&waiting, 1, 1) > 0 && waiting.revents & POLLIN)
            guard_answer(&guard, calls);
    if (calls < 0)
        waitpid(child, &status, 0);
    close(calls);
    close(ends[0]);
    return status == 0;
}
