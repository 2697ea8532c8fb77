#include "report/watch/locks/open_files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/watch/process/procfs.h"

const char *open_file_path(int pid, int number)
{
    return procfs_link(pid, text_format("fd/%d", number));
}

static void files_add(open_file_list *files, int pid)
{
    text_list names = disk_list(text_format("/proc/%d/fd", pid));
    EACH (name, names) {
        int number = (int)strtol(*name, NULL, 10);
        const char *path = open_file_path(pid, number);
        if (text_starts(path, "/") &&
            (!text_starts(path, "/dev/") || text_starts(path, "/dev/shm/")))
            *LIST_ADD(*files) = (struct open_file){pid, number, path};
    }
}

open_file_list open_files_of(int pid)
{
    open_file_list files = {0};
    files_add(&files, pid);
    return files;
}

open_file_list open_files_all(void)
{
    open_file_list files = {0};
    pid_list pids = procfs_pids();
    EACH (pid, pids)
        if (*pid != getpid())
            files_add(&files, *pid);
    return files;
}

bool open_file_stat(const struct open_file *file, struct stat *status)
{
    return disk_stat(text_format("/proc/%d/fd/%d", file->pid, file->number), status);
}

bool kernel_lists_locks(void)
{
    return disk_read("/proc/locks") != NULL;
}

bool open_file_is_locked(const struct open_file *file)
{
    return text_has(procfs_read(file->pid, text_format("fdinfo/%d", file->number)).bytes,
                    " FLOCK ");
}

/* "3: -> FLOCK  ADVISORY  WRITE 1234 fe:00:5678 0 EOF", with the arrow for one who waits. */
kernel_lock_list kernel_locks_list(void)
{
    enum { PID_FIELD = 3, FILE_FIELD = 4 };
    kernel_lock_list locks = {0};
    text_list lines = texts_split(disk_read("/proc/locks"), "\n");
    EACH (line, lines) {
        text_list fields = texts_split(strstr(*line, "FLOCK "), " ");
        const char *inode =
            fields.count > FILE_FIELD ? strrchr(fields.items[FILE_FIELD], ':') : NULL;
        if (inode)
            *LIST_ADD(locks) =
                (struct kernel_lock){(int)strtol(fields.items[PID_FIELD], NULL, 10),
                                     strtoull(inode + 1, NULL, 10), text_has(*line, "->")};
    }
    return locks;
}
