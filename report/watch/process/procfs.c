#include "report/watch/process/procfs.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report/base/clock.h"
#include "report/base/disk.h"
#include "report/trace/trace.h"

static const char *procfs_path(int pid, const char *file)
{
    return text_format("/proc/%d/%s", pid, file);
}

bool procfs_is_ours(void)
{
    return text_equal(disk_link_target("/proc/self"), text_format("%d", getpid()));
}

struct buffer procfs_read(int pid, const char *file)
{
    struct buffer content = {0};
    errno = 0;
    int descriptor = open(procfs_path(pid, file), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return content;
    char chunk[4096];
    for (ssize_t got; (got = read(descriptor, chunk, sizeof chunk)) > 0;)
        buffer_add_bytes(&content, chunk, (size_t)got);
    close(descriptor);
    return content;
}

bool procfs_status(int pid, struct procfs_status *status)
{
    enum {
        STATE_FIELD = 0,
        PARENT_FIELD = 1,
        MAJOR_FAULTS_FIELD = 9,
        FIRST_TIME_FIELD = 11,
        TIME_FIELDS = 4,
        START_FIELD = 19
    };
    struct buffer line = procfs_read(pid, "stat");
    const char *opening = strchr(buffer_text(&line), '('),
               *closing = strrchr(buffer_text(&line), ')');
    text_list fields = texts_split(closing, ") ");
    if (!opening || closing < opening || fields.count <= START_FIELD)
        return false;
    int64_t tick_ns = 1000000000 / sysconf(_SC_CLK_TCK);
    *status = (struct procfs_status){
        .name = text_slice(opening + 1, (size_t)(closing - opening - 1)),
        .state = fields.items[STATE_FIELD][0],
        .ppid = (int)strtol(fields.items[PARENT_FIELD], NULL, 10),
        .major_faults = strtoll(fields.items[MAJOR_FAULTS_FIELD], NULL, 10),
        .age_ns = clock_ns(CLOCK_BOOTTIME) - strtoll(fields.items[START_FIELD], NULL, 10) * tick_ns,
    };
    for (size_t i = 0; i < TIME_FIELDS; i++)
        status->cpu_ns += strtoll(fields.items[FIRST_TIME_FIELD + i], NULL, 10) * tick_ns;
    return true;
}

int64_t procfs_cpu_ns(int pid)
{
    clockid_t clock;
    return clock_getcpuclockid(pid, &clock) == 0 ? clock_ns(clock) : 0;
}

text_list procfs_texts(int pid, const char *file)
{
    struct buffer content = procfs_read(pid, file);
    text_list texts = {0};
    /* A program that sets its own title leaves a run of zeros behind it. */
    while (content.length && !content.bytes[content.length - 1])
        content.length--;
    for (size_t at = 0; at < content.length; at += strlen(content.bytes + at) + 1)
        texts_add(&texts, content.bytes + at);
    return texts;
}

const char *procfs_link(int pid, const char *file)
{
    return disk_link_target(procfs_path(pid, file));
}

struct statx procfs_descriptor(int pid, int descriptor)
{
    struct statx status = {0};
    statx(AT_FDCWD, text_format("/proc/%d/fd/%d", pid, descriptor), AT_STATX_DONT_SYNC,
          STATX_TYPE | STATX_SIZE | STATX_MTIME, &status);
    return status;
}

static int status_number(int pid, const char *label, size_t column)
{
    struct buffer status = procfs_read(pid, "status");
    text_list numbers = texts_split(text_between(status.bytes, label, "\n"), "\t ");
    return numbers.count > column ? (int)strtoul(numbers.items[column], NULL, 10) : NOT_KNOWN;
}

int procfs_process_of(int thread)
{
    return status_number(thread, "\nTgid:", 0);
}

int procfs_user(int pid)
{
    return status_number(pid, "\nUid:", 1);
}

bool procfs_ignores_modes(int pid)
{
    const char *rights = text_between(procfs_read(pid, "status").bytes, "\nCapEff:", "\n");
    return rights && strtoull(rights, NULL, 16) >> CAP_DAC_OVERRIDE & 1;
}

pid_list procfs_pids(void)
{
    pid_list pids = {0};
    text_list names = disk_list("/proc");
    EACH (name, names)
        if (strtol(*name, NULL, 10) > 0)
            *LIST_ADD(pids) = (int)strtol(*name, NULL, 10);
    return pids;
}

enum obstacle procfs_obstacle(int pid)
{
    static const enum obstacle by_scope[] = {OBSTACLE_REFUSED, OBSTACLE_YAMA_DESCENDANTS,
                                             OBSTACLE_YAMA_ADMIN, OBSTACLE_YAMA_NEVER};
    size_t scope = strtoul(text_or(disk_read("/proc/sys/kernel/yama/ptrace_scope"), "0"), NULL, 10);
    enum obstacle yama = scope < COUNT(by_scope) ? by_scope[scope] : OBSTACLE_REFUSED;
    int user = procfs_user(pid);
    if (yama == OBSTACLE_YAMA_NEVER)
        return yama;
    if (user != (int)geteuid())
        return OBSTACLE_OTHER_USER;
    /* The kernel gives root the files of a process that is not dumpable. */
    struct stat status;
    if (disk_stat(procfs_path(pid, "mem"), &status) && (int)status.st_uid != user)
        return OBSTACLE_NOT_DUMPABLE;
    /* Yama guards the memory alone, and not the other files. */
    return procfs_link(pid, "exe") ? yama : OBSTACLE_REFUSED;
}
