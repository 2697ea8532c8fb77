#include "report/trial/system/brood.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/text.h"
#include "report/machine/state/processes.h"
#include "report/trace/liveness.h"

/* The fields of /proc/net/tcp. */
enum { TCP_STATE_FIELD = 3, TCP_INODE_FIELD = 9 };
enum { KILL_PAUSE_MS = 10, MOST_KILL_ROUNDS = 500 };

typedef LIST(pid_t) pid_list;

static pid_list members_of(const struct brood *brood)
{
    pid_list members = {0};
    const char *mark = text_format(BROOD_VARIABLE "=%s", brood->mark);
    text_list names = disk_list("/proc");
    EACH (name, names) {
        pid_t pid = (pid_t)strtol(*name, NULL, 10);
        if (pid > 0 && (brood->session && getsid(pid) == brood->session
                            ? liveness_check(pid, INT64_MAX)
                            : liveness_is_marked(pid, mark, brood->since_us)))
            *LIST_ADD(members) = pid;
    }
    return members;
}

static int64_t bytes_of(pid_t pid)
{
    const char *counts = disk_read(text_format("/proc/%d/io", pid));
    return strtoll(text_or(text_between(counts, "rchar:", "\n"), ""), NULL, 10) +
           strtoll(text_or(text_between(counts, "wchar:", "\n"), ""), NULL, 10);
}

static void listeners_add(text_list *sockets, const char *table)
{
    text_list lines = texts_split(disk_read(table), "\n");
    EACH (line, lines) {
        text_list fields = texts_split(text_has(*line, " 0A ") ? *line : NULL, " ");
        if (fields.count > TCP_INODE_FIELD && text_equal(fields.items[TCP_STATE_FIELD], "0A"))
            texts_add(sockets, text_format("socket:[%s]", fields.items[TCP_INODE_FIELD]));
    }
}

static bool holds_one_of(pid_t pid, const text_list *sockets)
{
    text_list descriptors = disk_list(text_format("/proc/%d/fd", pid));
    EACH (each, descriptors)
        if (texts_have(sockets, disk_link_target(text_format("/proc/%d/fd/%s", pid, *each))))
            return true;
    return false;
}

struct brood_work brood_work(const struct brood *brood)
{
    struct brood_work work = {0};
    text_list sockets = {0};
    listeners_add(&sockets, "/proc/net/tcp");
    listeners_add(&sockets, "/proc/net/tcp6");
    pid_list members = members_of(brood);
    EACH (pid, members) {
        work.cpu_seconds += process_cpu_seconds(*pid);
        work.bytes += bytes_of(*pid);
        work.listens = work.listens || (sockets.count && holds_one_of(*pid, &sockets));
        work.has_ranks |= liveness_is_marked(*pid, "RANK=1", brood->since_us);
    }
    return work;
}

size_t brood_signal(const struct brood *brood, int number)
{
    pid_list members = members_of(brood);
    EACH (pid, members)
        kill(*pid, number);
    return members.count;
}

void brood_kill(const struct brood *brood)
{
    for (int round = 0; round < MOST_KILL_ROUNDS && brood_signal(brood, SIGKILL); round++)
        poll(NULL, 0, KILL_PAUSE_MS);
}
