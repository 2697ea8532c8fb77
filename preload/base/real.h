/* The functions that the hooks stand in front of. */
#ifndef PRELOAD_BASE_REAL_H
#define PRELOAD_BASE_REAL_H

#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>

#define EXPORTED __attribute__((visibility("default")))

struct real_functions {
    /* The next definitions in line: glibc's, or those of another preloaded tool */
    void *(*_Atomic dlopen)(const char *name, int flags);
    void *(*_Atomic dlsym)(void *handle, const char *name);
    int (*_Atomic dlclose)(void *handle);
    char *(*_Atomic dlerror)(void);
    int (*_Atomic dladdr1)(const void *address, Dl_info *info, void **extra, int flags);
    int (*_Atomic prctl)(int option, ...);
    /* For look-ups of our own, which no other tool should see */
    void *(*_Atomic libc_dlsym)(void *handle, const char *name);
};

/* libc's second name for sigaction, which neither we nor any sanitizer stands in front of. */
int __sigaction(int signal, const struct sigaction *action, struct sigaction *before);

/* Set once real_resolve has run, which every hook sees to first. */
extern struct real_functions real;

void real_look_up(void);

/* Calls nothing that a sanitizer or an allocator replaces: they use dlsym to set themselves up. */
static inline void real_resolve(void)
{
    if (!real.dlsym)
        real_look_up();
}

#endif
