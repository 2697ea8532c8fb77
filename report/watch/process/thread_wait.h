/* What one thread of another process waits for, by the system call that it is in. */
#ifndef REPORT_WATCH_PROCESS_THREAD_WAIT_H
#define REPORT_WATCH_PROCESS_THREAD_WAIT_H

#include "report/base/list.h"
#include "report/trace/stretch.h"

typedef LIST(uint64_t) inode_list;

struct thread_wait {
    enum thread_state state;
    int tid;
    const char *file;   /* that a call reads, or NULL */
    int descriptor;     /* of that file */
    bool faults;        /* it waits for a page of a file that it has mapped */
    bool in_event_loop; /* such a loop wakes itself by a socket */
    inode_list sockets; /* on which it waits; they may turn out to lead to no other host */
};

struct thread_wait thread_wait_read(int pid, int tid);

#endif
