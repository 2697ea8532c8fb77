/* Hears what the program writes to descriptors 1 and 2, and records what reads as a failure. Any
 * thread and any signal handler may call these. They keep errno, and for ordinary output they make
 * no system call. */
#ifndef PRELOAD_ENDING_LISTEN_H
#define PRELOAD_ENDING_LISTEN_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/uio.h>

#include "tracer/words/filter.h"

extern atomic_bool listening;

static inline bool listen_wants(int descriptor)
{
    return (descriptor == 1 || descriptor == 2) && listening;
}

/* One write, of which `total` bytes were taken. */
void listen_to_parts(int descriptor, const struct iovec *parts, size_t total);

static inline void listen_to(int descriptor, const void *bytes, size_t count)
{
    listen_to_parts(descriptor, &(struct iovec){(void *)bytes, count}, count);
}

/* `unheard` is NULL, or what libc wrote without coming past us. */
void listen_end(enum farewell farewell, const char *unheard);

void listen_set(bool on);
void listen_after_fork(void);

#endif
