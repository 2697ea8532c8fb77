/* The memory of another process, which is read while that runs on. Anything that comes from it may
 * be stale, torn or garbage. */
#ifndef REPORT_WATCH_PROCESS_REMOTE_H
#define REPORT_WATCH_PROCESS_REMOTE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { REMOTE_PAGE = 4096, REMOTE_PAGES_KEPT = 4 };

/* Reading costs a system call and little more, so whole pages are read, and the last few kept. */
struct remote {
    int file;
    struct remote_page {
        uint64_t address; /* 0 for an empty place */
        uint8_t bytes[REMOTE_PAGE];
    } pages[REMOTE_PAGES_KEPT];
    unsigned oldest;
};

/* False, with errno set, if the process is gone or may not be read. */
bool remote_open(struct remote *remote, int pid);

/* Takes any file whose offsets are addresses. */
void remote_adopt(struct remote *remote, int file);
void remote_close(struct remote *remote);

/* Drops the kept pages, so that what is read next is as it is then. */
void remote_refresh(struct remote *remote);

bool remote_read(struct remote *remote, uint64_t address, void *bytes, size_t size);
bool remote_word(struct remote *remote, uint64_t address, uint64_t *word);

/* A C string of at most `longest` bytes, or NULL. */
const char *remote_text(struct remote *remote, uint64_t address, size_t longest);

#endif
