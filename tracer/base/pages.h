/* Memory for work that a signal handler may do, since that may have interrupted malloc. */
#ifndef TRACER_BASE_PAGES_H
#define TRACER_BASE_PAGES_H

#include <stddef.h>
#include <sys/mman.h>

enum { PAGES_HEADER = 16 };

/* Zeroed, or NULL. */
static inline void *pages_take(size_t size)
{
    size += PAGES_HEADER;
    size_t *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    *pages = size;
    return (char *)pages + PAGES_HEADER;
}

static inline void pages_free(void *memory)
{
    size_t *pages = memory ? (size_t *)((char *)memory - PAGES_HEADER) : NULL;
    if (pages)
        munmap(pages, *pages);
}

#endif
