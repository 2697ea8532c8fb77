/* The name of the host that a Python thread is asking. The kernel knows only its address. */
#ifndef REPORT_WATCH_SOURCES_HOSTS_H
#define REPORT_WATCH_SOURCES_HOSTS_H

#include "report/watch/process/member.h"

struct request {
    const char *host; /* with its port, unless that is the usual one; NULL if it was not found */
    const char *path; /* it may hold secrets, and is never saved */
};

/* Reads the URL in the frames of the client. Where there is a socket, the URL has to fit it, and
 * gives it its name. The stack and the socket may be NULL. */
struct request request_find(struct member *member, const python_stack *stack,
                            struct known_socket *socket, int64_t now);

/* What the cache of Hugging Face's client has of that which the path of a request asks for. */
enum hub_copy hub_copy_find(const struct member *member, const char *path);

#endif
