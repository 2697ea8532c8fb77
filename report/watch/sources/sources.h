/* The host or the file that a sample waits for, and how much comes from it. */
#ifndef REPORT_WATCH_SOURCES_SOURCES_H
#define REPORT_WATCH_SOURCES_SOURCES_H

#include "report/watch/process/span_log.h"
#include "report/watch/process/thread_wait.h"

/* One look at one process. `job` is the first of all members. */
struct look {
    struct span_log *log;
    struct member *member;
    const struct member *job;
    int64_t now;
};

/* Settles the state of a thread that waits on sockets: THREAD_SOCKET is for another host. */
struct known_socket *sources_socket_of(const struct look *look, struct thread_wait *wait);

/* Makes `doing` a read or a wait for the network where it is one, and names the file or the host.
 * The stack may be NULL. */
void sources_judge(const struct look *look, struct doing *doing, struct thread_wait *wait,
                   const python_stack *stack);

/* Writes what is known of the present source, and forgets it. */
void sources_close(struct span_log *log, struct member *member, int64_t end);

#endif
