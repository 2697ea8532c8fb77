/* The files that this machine's processes have open, as far as we may see them. */
#ifndef REPORT_WATCH_LOCKS_OPEN_FILES_H
#define REPORT_WATCH_LOCKS_OPEN_FILES_H

#include <sys/stat.h>

#include "report/base/list.h"

struct open_file {
    int pid, number;
    const char *path; /* as that process names it */
};
typedef LIST(struct open_file) open_file_list;

/* Without pipes, sockets and devices. No file is touched, so a dead mount holds nothing up. */
open_file_list open_files_of(int pid);
open_file_list open_files_all(void);

/* What the process has open under that number, or NULL. */
const char *open_file_path(int pid, int number);

bool open_file_stat(const struct open_file *file, struct stat *status);

/* A sandbox such as gVisor keeps locks but lists none. */
bool kernel_lists_locks(void);

/* Whether the kernel says that it keeps a lock on the file for it. */
bool open_file_is_locked(const struct open_file *file);

/* A line of /proc/locks, which also has the locks of processes that we may not look into. */
struct kernel_lock {
    int pid;
    ino_t inode;
    bool waits;
};
typedef LIST(struct kernel_lock) kernel_lock_list;

kernel_lock_list kernel_locks_list(void);

#endif
