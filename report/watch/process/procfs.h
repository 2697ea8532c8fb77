/* What /proc says about another process. It may be gone at any moment, and then nothing is known.
 */
#ifndef REPORT_WATCH_PROCESS_PROCFS_H
#define REPORT_WATCH_PROCESS_PROCFS_H

#include <sys/stat.h>

#include "report/base/text.h"
#include "report/trace/watch.h"

struct procfs_status {
    const char *name; /* the kernel's, of at most 15 bytes */
    char state;
    int ppid;
    int64_t age_ns;
    int64_t major_faults;
    int64_t cpu_ns; /* with that of the children that it has waited for */
};

/* Whether /proc numbers processes as we do. It does not where it is another namespace's. */
bool procfs_is_ours(void);

/* Empty, with errno set, if the file cannot be read. */
struct buffer procfs_read(int pid, const char *file);

bool procfs_status(int pid, struct procfs_status *status);

/* The processor time that it has used, or 0. */
int64_t procfs_cpu_ns(int pid);

/* The texts in "cmdline" or "environ". */
text_list procfs_texts(int pid, const char *file);

/* Where "exe" or "cwd" leads, or NULL. */
const char *procfs_link(int pid, const char *file);

/* The type, size and time of an open file, as cached: a file server that hangs is not asked. */
struct statx procfs_descriptor(int pid, int descriptor);

/* The process that a thread belongs to, or NOT_KNOWN. */
int procfs_process_of(int thread);

/* The effective user, or NOT_KNOWN. */
int procfs_user(int pid);

/* Whether it may write to any file, as root may. */
bool procfs_ignores_modes(int pid);

typedef LIST(int) pid_list;
pid_list procfs_pids(void);

/* Why the process's memory was refused to us. */
enum obstacle procfs_obstacle(int pid);

#endif
