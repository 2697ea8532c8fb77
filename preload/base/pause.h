#ifndef PRELOAD_BASE_PAUSE_H
#define PRELOAD_BASE_PAUSE_H

#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* For under a second. Unlike nanosleep, it is no point at which a thread can be cancelled. Changes
 * errno. */
static inline void pause_for(long microseconds)
{
    syscall(SYS_futex, &(int){0}, FUTEX_WAIT_PRIVATE, 0,
            &(struct timespec){.tv_nsec = microseconds * 1000});
}

#endif
