/* Where a process's sockets lead, by the kernel's tables. Nothing is sent, and no name is looked
 * up. */
#ifndef REPORT_WATCH_SOURCES_SOCKETS_H
#define REPORT_WATCH_SOURCES_SOCKETS_H

#include "report/watch/process/member.h"

enum { DNS_PORT = 53 };

/* `job` is the first of all members. The result lasts until the next call for this member. */
struct known_socket *socket_know(struct member *member, const struct member *job, uint64_t inode);

#endif
