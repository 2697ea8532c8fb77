/* The command is short-lived and its data forms one graph, so nothing has an owner: a block lives
 * until memory_release_all(). Only large temporary blocks are worth freeing early. */
#ifndef REPORT_BASE_MEMORY_H
#define REPORT_BASE_MEMORY_H

#include <stddef.h>

#define NEW(type) ((type *)memory_alloc(sizeof(type)))
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* None of these returns NULL: the command aborts when memory runs out. */
void *memory_alloc(size_t size) __attribute__((returns_nonnull)); /* zeroed */
void *memory_resize(void *block, size_t size) __attribute__((returns_nonnull));
void memory_free(void *block);

/* Of the calling thread, which alone may resize or free them. It is for the watcher, which lives as
 * long as the job, and for fuzzers. */
void memory_release_all(void);

/* A thread that ends gives up its blocks, and the one that joins it takes them over. */
void *memory_give_up_all(void);
void memory_take_over(void *given_up);

#endif
