#include "report/watch/locks/holder.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/watch/locks/open_files.h"
#include "report/watch/process/procfs.h"

enum { XFS_MAGIC = 0x58465342, ZFS_MAGIC = 0x2FC12FC1, DEEPEST_TREE = 32 };

/* Any other kind may be mounted on another host too. */
static bool is_local(const char *path)
{
    static const uint32_t kinds[] = {
        EXT4_SUPER_MAGIC, XFS_MAGIC,   BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC,
        ZFS_MAGIC,        TMPFS_MAGIC, RAMFS_MAGIC,       OVERLAYFS_SUPER_MAGIC};
    struct statfs disk = {0};
    statfs(path, &disk);
    for (size_t i = 0; i < COUNT(kinds); i++)
        if ((uint32_t)disk.f_type == kinds[i])
            return true;
    return false;
}

/* A builder keeps its lock file open, and the kernel grants a lease only on a file that nobody else
 * has open, in whichever container. The signal for a broken lease goes to this thread, which blocks
 * it. */
static enum lock_holder holder_by_lease(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    if (file < 0)
        return HOLDER_UNKNOWN;
    struct f_owner_ex owner = {F_OWNER_TID, (pid_t)syscall(SYS_gettid)};
    enum lock_holder holder =
        fcntl(file, F_SETOWN_EX, &owner) == 0 && fcntl(file, F_SETLEASE, F_WRLCK) == 0
            ? HOLDER_NOBODY
        : errno == EAGAIN ? HOLDER_HIDDEN
                          : HOLDER_UNKNOWN;
    close(file);
    return holder;
}

static bool is_waiter(const struct member *job, int pid)
{
    for (const struct member *member = job; member; member = member->next)
        if (member->pid == pid)
            return member->span.doing.activity == ACTIVITY_WAIT;
    return false;
}

/* Of those that share a lock by a fork, the one that took it counts, while it lives. Where the
 * kernel does not say who has it, that is one who has the file open and does not wait for it. */
static void holder_seek(struct watched_lock *lock, const struct stat *wanted,
                        const struct member *job)
{
    int taker = 0;
    bool listed = kernel_lists_locks();
    kernel_lock_list locks = lock->by_existing ? (kernel_lock_list){0} : kernel_locks_list();
    EACH (each, locks)
        taker = !each->waits && each->inode == wanted->st_ino ? each->pid : taker;
    struct stat status;
    open_file_list open = open_files_all();
    EACH (file, open)
        if ((!lock->pid || file->pid == taker) &&
            text_equal(path_base(file->path), path_base(lock->path)) &&
            open_file_stat(file, &status) && status.st_ino == wanted->st_ino &&
            status.st_dev == wanted->st_dev &&
            (lock->by_existing ||
             (listed ? open_file_is_locked(file) : !is_waiter(job, file->pid)))) {
            lock->pid = file->pid;
            lock->descriptor = file->number;
        }
    lock->pid = lock->pid ? lock->pid : taker;
}

bool holder_find(struct watched_lock *lock, const struct folder_view *view,
                 const struct member *job)
{
    const char *path = folder_view_path(view, lock->path);
    struct stat status;
    if (!disk_stat(path, &status) || !S_ISREG(status.st_mode))
        return false;
    lock->shared_disk = !is_local(path);
    lock->made = lock->by_existing ? (int64_t)status.st_mtime * 1000000 : 0;
    /* The kernel's lock is held, or nobody would wait for it. */
    lock->holder = lock->shared_disk      ? HOLDER_UNKNOWN
                   : lock->by_existing    ? holder_by_lease(path)
                   : kernel_lists_locks() ? HOLDER_HIDDEN
                                          : HOLDER_UNKNOWN;
    lock->pid = 0;
    lock->descriptor = -1;
    if (lock->holder != HOLDER_NOBODY)
        holder_seek(lock, &status, job);
    struct procfs_status process;
    if (lock->pid > 0 && procfs_status((int)lock->pid, &process)) {
        lock->holder = HOLDER_PROCESS;
        lock->program = text_or(path_base(procfs_link((int)lock->pid, "exe")), process.name);
    } else {
        lock->pid = 0;
    }
    return true;
}

bool holder_remains(int pid, int number, const char *path)
{
    struct procfs_status status;
    return number < 0 ? procfs_status(pid, &status)
                      : text_equal(path_base(open_file_path(pid, number)), path_base(path));
}

struct relative {
    int pid;
    struct procfs_status status;
};
typedef LIST(struct relative) relative_list;

static void work_add(struct holder_work *work, const relative_list *all, const struct relative *one,
                     int waiter, int depth)
{
    work->cpu_ns += one->status.cpu_ns;
    work->runs |= strchr("RD", one->status.state) != NULL;
    EACH (other, *all)
        if (other->status.ppid == one->pid && other->pid != waiter && depth < DEEPEST_TREE)
            work_add(work, all, other, waiter, depth + 1);
}

struct holder_work holder_work_measure(int holder, int waiter)
{
    relative_list all = {0};
    struct procfs_status status;
    pid_list pids = procfs_pids();
    EACH (pid, pids)
        if (procfs_status(*pid, &status))
            *LIST_ADD(all) = (struct relative){*pid, status};
    struct holder_work work = {0};
    EACH (one, all)
        if (one->pid == holder) {
            work.stopped = one->status.state == 'T';
            work_add(&work, &all, one, waiter, 0);
        }
    return work;
}
